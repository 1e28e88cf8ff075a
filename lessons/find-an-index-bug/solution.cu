// The slope of a landscape: each height's right neighbour, less itself.
#include <stdio.h>

__global__ void differences(const float *heights, float *slope, int rows, int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && col < cols)
        slope[row * cols + col] = col + 1 < cols ? heights[row * cols + col + 1] - heights[row * cols + col] : 0.0f;
}

void solve(const float *heights, float *slope, int rows, int cols)
{
    differences<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(heights, slope, rows, cols);
}

int main()
{
    const int rows = 256, cols = 256;
    static float heights[rows * cols];
    for (int i = 0; i < rows * cols; i++)
        heights[i] = i % 7;
    static float slope[rows * cols];

    float *d_heights;
    cudaMalloc(&d_heights, sizeof heights);
    cudaMemcpy(d_heights, heights, sizeof heights, cudaMemcpyHostToDevice);
    float *d_slope;
    cudaMalloc(&d_slope, sizeof slope);
    solve(d_heights, d_slope, rows, cols);
    cudaMemcpy(slope, d_slope, sizeof slope, cudaMemcpyDeviceToHost);
    printf("slope: %g %g ... %g\n", slope[0], slope[1], slope[rows * cols - 1]);
    cudaFree(d_heights);
    cudaFree(d_slope);
    return 0;
}
