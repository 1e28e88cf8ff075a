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

// TODO: make one kernel of these four.
__global__ void row_maxima(const float *x, float *tops, int rows, int cols)
{
    int row = blockIdx.x * WARPS + threadIdx.y;
    if (row < rows) {
        float top = -INFINITY;
        for (int col = threadIdx.x; col < cols; col += 32)
            top = fmaxf(top, x[row * cols + col]);
        top = warp_max(top);
        if (threadIdx.x == 0)
            tops[row] = top;
    }
}

__global__ void exponentials(const float *x, const float *tops, float *y, int rows, int cols)
{
    int row = blockIdx.x * WARPS + threadIdx.y;
    if (row < rows)
        for (int col = threadIdx.x; col < cols; col += 32)
            y[row * cols + col] = expf(x[row * cols + col] - tops[row]);
}

__global__ void row_sums(const float *y, float *sums, int rows, int cols)
{
    int row = blockIdx.x * WARPS + threadIdx.y;
    if (row < rows) {
        float total = 0.0f;
        for (int col = threadIdx.x; col < cols; col += 32)
            total += y[row * cols + col];
        total = warp_sum(total);
        if (threadIdx.x == 0)
            sums[row] = total;
    }
}

__global__ void divide(const float *sums, float *y, int rows, int cols)
{
    int row = blockIdx.x * WARPS + threadIdx.y;
    if (row < rows)
        for (int col = threadIdx.x; col < cols; col += 32)
            y[row * cols + col] /= sums[row];
}

void solve(const float *x, float *y, int rows, int cols)
{
    int grid = (rows + WARPS - 1) / WARPS;
    dim3 block(32, WARPS);
    float *tops;
    cudaMalloc(&tops, rows * sizeof(float));
    float *sums;
    cudaMalloc(&sums, rows * sizeof(float));
    row_maxima<<<grid, block>>>(x, tops, rows, cols);
    exponentials<<<grid, block>>>(x, tops, y, rows, cols);
    row_sums<<<grid, block>>>(y, sums, rows, cols);
    divide<<<grid, block>>>(sums, y, rows, cols);
    cudaFree(tops);
    cudaFree(sums);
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
