// Max pooling: right, and slow.
#include <math.h>
#include <stdio.h>

__global__ void pool(const float *image, float *pooled, int rows, int cols)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int col = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && col < cols) {
        float upper = fmaxf(image[2 * row * (2 * cols) + 2 * col], image[2 * row * (2 * cols) + 2 * col + 1]);
        float lower =
            fmaxf(image[(2 * row + 1) * (2 * cols) + 2 * col], image[(2 * row + 1) * (2 * cols) + 2 * col + 1]);
        pooled[row * cols + col] = fmaxf(upper, lower);
    }
}

void solve(const float *image, float *pooled, int rows, int cols)
{
    pool<<<dim3((rows + 255) / 256, cols), dim3(256, 1)>>>(image, pooled, rows, cols);
}

int main()
{
    float image[16] = {-0.8, -0.5, 0.6, 0.2, -0.8, -0.1, 0, -0.7, 0.5, -0.8, -0.2, 0, -0.1, 0.2, 0.5, 0.9}, *d_image;
    float pooled[4], *d_pooled;
    cudaMalloc(&d_image, sizeof image);
    cudaMemcpy(d_image, image, sizeof image, cudaMemcpyHostToDevice);
    cudaMalloc(&d_pooled, sizeof pooled);
    solve(d_image, d_pooled, 2, 2);
    cudaMemcpy(pooled, d_pooled, sizeof pooled, cudaMemcpyDeviceToHost);
    printf("expected: -0.1 0.6 0.5 0.9\npooled:  ");
    for (float value : pooled)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_image);
    cudaFree(d_pooled);
    return 0;
}
