// Matrix times vector.
#include <stdio.h>

#define ALL_LANES 0xffffffffu
#define WARPS 8

__device__ float warp_sum(float value)
{
    for (int gap = 16; gap >= 1; gap /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, gap);
    return value;
}

__global__ void multiply(const float *a, const float *x, float *y, int rows, int cols)
{
    int row = blockIdx.x * WARPS + threadIdx.y;
    if (row < rows) {
        float total = 0.0f;
        for (int col = threadIdx.x; col < cols; col += 32)
            total += a[row * cols + col] * x[col];
        total = warp_sum(total);
        if (threadIdx.x == 0)
            y[row] = total;
    }
}

void solve(const float *a, const float *x, float *y, int rows, int cols)
{
    multiply<<<(rows + WARPS - 1) / WARPS, dim3(32, WARPS)>>>(a, x, y, rows, cols);
}

int main()
{
    float a[6] = {-0.8, -0.5, 0.6, 0.2, -0.8, -0.1}, *d_a;
    float x[3] = {0, -0.7, 0.5}, *d_x;
    float y[2], *d_y;
    cudaMalloc(&d_a, sizeof a);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMalloc(&d_y, sizeof y);
    solve(d_a, d_x, d_y, 2, 3);
    cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
    printf("expected: 0.65 0.51\ny:       ");
    for (float value : y)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_a);
    cudaFree(d_x);
    cudaFree(d_y);
    return 0;
}
