// The blocks are so small that a load moves few sectors, and wastes most of each.
#include <stdio.h>

#define ROWS 512
#define COLS 1024

__global__ void invert(const float *image, float *negative, int rows, int cols)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int col = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && col < cols)
        negative[row * cols + col] = 1.0f - image[row * cols + col];
}

void solve(const float *image, float *negative, int rows, int cols)
{
    dim3 block(2, 2);
    dim3 grid((rows + 1) / 2, (cols + 1) / 2);
    invert<<<grid, block>>>(image, negative, rows, cols);
}

int main()
{
    static float pixels[ROWS * COLS];
    for (int i = 0; i < ROWS * COLS; i++)
        pixels[i] = 0.25f;

    float *d_image, *d_negative;
    cudaMalloc(&d_image, sizeof pixels);
    cudaMalloc(&d_negative, sizeof pixels);
    cudaMemcpy(d_image, pixels, sizeof pixels, cudaMemcpyHostToDevice);
    solve(d_image, d_negative, ROWS, COLS);
    cudaMemcpy(pixels, d_negative, sizeof pixels, cudaMemcpyDeviceToHost);
    printf("Last pixel: %.2f\n", pixels[ROWS * COLS - 1]);
    cudaFree(d_image);
    cudaFree(d_negative);
    return 0;
}
