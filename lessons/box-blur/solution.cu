// A wide blur.
#include <stdio.h>

__global__ void sum_across(const float *image, float *strips, int rows, int cols, int side)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows + side - 1 && col < cols) {
        float total = 0.0f;
        for (int x = 0; x < side; x++)
            total += image[row * (cols + side - 1) + col + x];
        strips[row * cols + col] = total;
    }
}

__global__ void sum_down(const float *strips, float *blurred, int rows, int cols, int side)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && col < cols) {
        float total = 0.0f;
        for (int y = 0; y < side; y++)
            total += strips[(row + y) * cols + col];
        blurred[row * cols + col] = total;
    }
}

void solve(const float *image, float *blurred, int rows, int cols, int side)
{
    int height = rows + side - 1;
    float *strips;
    cudaMalloc(&strips, height * cols * sizeof(float));
    sum_across<<<dim3((cols + 31) / 32, (height + 7) / 8), dim3(32, 8)>>>(image, strips, rows, cols, side);
    sum_down<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(strips, blurred, rows, cols, side);
    cudaFree(strips);
}

int main()
{
    float image[9] = {8, 0, 1, 2, 1, 8, 8, 5, 0}, *d_image;
    float blurred[4], *d_blurred;
    cudaMalloc(&d_image, sizeof image);
    cudaMemcpy(d_image, image, sizeof image, cudaMemcpyHostToDevice);
    cudaMalloc(&d_blurred, sizeof blurred);
    solve(d_image, d_blurred, 2, 2, 2);
    cudaMemcpy(blurred, d_blurred, sizeof blurred, cudaMemcpyDeviceToHost);
    printf("expected: 11 10 16 14\nblurred: ");
    for (float value : blurred)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_image);
    cudaFree(d_blurred);
    return 0;
}
