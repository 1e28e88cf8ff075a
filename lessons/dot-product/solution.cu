// Dot product.
#include <stdio.h>

#define ALL_LANES 0xffffffffu

__device__ float warp_sum(float value)
{
    for (int gap = 16; gap >= 1; gap /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, gap);
    return value;
}

__global__ void dot(const float *a, const float *b, float *total, int n)
{
    __shared__ float sums[32];
    float mine = 0.0f;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        mine += a[i] * b[i];
    mine = warp_sum(mine);
    if (threadIdx.x % 32 == 0)
        sums[threadIdx.x / 32] = mine;
    __syncthreads();
    if (threadIdx.x < 32) {
        mine = warp_sum(sums[threadIdx.x]);
        if (threadIdx.x == 0)
            atomicAdd(&total[0], mine);
    }
}

void solve(const float *a, const float *b, float *total, int n)
{
    dot<<<min((n + 1023) / 1024, 264), 1024>>>(a, b, total, n);
}

int main()
{
    float a[5] = {2, -2, -2, -1, -2}, *d_a;
    float b[5] = {2, 2, 0, -2, -2}, *d_b;
    float total[1] = {0}, *d_total;
    cudaMalloc(&d_a, sizeof a);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    cudaMalloc(&d_b, sizeof b);
    cudaMemcpy(d_b, b, sizeof b, cudaMemcpyHostToDevice);
    cudaMalloc(&d_total, sizeof total);
    cudaMemcpy(d_total, total, sizeof total, cudaMemcpyHostToDevice);
    solve(d_a, d_b, d_total, 5);
    cudaMemcpy(total, d_total, sizeof total, cudaMemcpyDeviceToHost);
    printf("expected: 6\ntotal:   ");
    for (float value : total)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_total);
    return 0;
}
