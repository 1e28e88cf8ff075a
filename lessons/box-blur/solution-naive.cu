// A wide blur: right, and slow.
#include <stdio.h>

__global__ void blur(const float *image, float *blurred, int rows, int cols, int side)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && col < cols) {
        float total = 0.0f;
        for (int y = 0; y < side; y++)
            for (int x = 0; x < side; x++)
                total += image[(row + y) * (cols + side - 1) + col + x];
        blurred[row * cols + col] = total;
    }
}

void solve(const float *image, float *blurred, int rows, int cols, int side)
{
    blur<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(image, blurred, rows, cols, side);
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
