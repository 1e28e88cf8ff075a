// Turn each row of scores into probabilities.
#include <math.h>
#include <stdio.h>

#define ALL_LANES 0xffffffffu
#define WARPS 8 // A block is 32 wide and WARPS high, and each warp has a row.

__device__ float warp_max(float value)
{
    for (int gap = 16; gap >= 1; gap /= 2)
        value = fmaxf(value, __shfl_xor_sync(ALL_LANES, value, gap));
    return value;
}

__device__ float warp_sum(float value)
{
    for (int gap = 16; gap >= 1; gap /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, gap);
    return value;
}

__global__ void softmax(const float *x, float *y, int rows, int cols)
{
    int row = blockIdx.x * WARPS + threadIdx.y;
    if (row < rows) {
        float top = -INFINITY;
        for (int col = threadIdx.x; col < cols; col += 32)
            top = fmaxf(top, x[row * cols + col]);
        top = warp_max(top);
        float total = 0.0f;
        for (int col = threadIdx.x; col < cols; col += 32)
            total += expf(x[row * cols + col] - top);
        float scale = 1.0f / warp_sum(total);
        for (int col = threadIdx.x; col < cols; col += 32)
            y[row * cols + col] = expf(x[row * cols + col] - top) * scale;
    }
}

void solve(const float *x, float *y, int rows, int cols)
{
    int grid = (rows + WARPS - 1) / WARPS;
    dim3 block(32, WARPS);
    softmax<<<grid, block>>>(x, y, rows, cols);
}

int main()
{
    const int rows = 8192, cols = 256;
    static float x[rows * cols];
    for (int i = 0; i < rows * cols; i++)
        x[i] = i % 10 + 90;
    static float y[rows * cols];

    float *d_x;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    float *d_y;
    cudaMalloc(&d_y, sizeof y);
    solve(d_x, d_y, rows, cols);
    cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
    printf("y: %g %g ... %g\n", y[0], y[1], y[rows * cols - 1]);
    cudaFree(d_x);
    cudaFree(d_y);
    return 0;
}
