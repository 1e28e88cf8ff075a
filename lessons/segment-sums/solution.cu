// Sums by sorted key.
#include <stdio.h>

#define ALL_LANES 0xffffffffu

__device__ int warp_sum(int value)
{
    for (int gap = 16; gap >= 1; gap /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, gap);
    return value;
}

#define EACH 8

__global__ void add_up(const int *keys, const int *values, int *sums, int n)
{
    int first = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * 32 * EACH;  // Each warp has a stretch of its own.
    int last = min(first + 32 * EACH, n) - 1;
    if (first > last)
        return;
    if (keys[first] == keys[last]) {  // The keys are sorted, so all between are the same.
        int total = 0;
        for (int i = first + threadIdx.x % 32; i < last + 1; i += 32)
            total += values[i];
        total = warp_sum(total);
        if (threadIdx.x % 32 == 0)
            atomicAdd(&sums[keys[first]], total);
    } else {
        for (int i = first + threadIdx.x % 32; i < last + 1; i += 32)
            atomicAdd(&sums[keys[i]], values[i]);
    }
}

void solve(const int *keys, const int *values, int *sums, int n, int groups)
{
    int each_block = 256 * EACH;
    add_up<<<(n + each_block - 1) / each_block, 256>>>(keys, values, sums, n);
}

int main()
{
    int keys[8] = {0, 0, 0, 0, 1, 2, 2, 2}, *d_keys;
    int values[8] = {0, 0, 3, 4, 6, 4, 2, 1}, *d_values;
    int sums[3] = {0}, *d_sums;
    cudaMalloc(&d_keys, sizeof keys);
    cudaMemcpy(d_keys, keys, sizeof keys, cudaMemcpyHostToDevice);
    cudaMalloc(&d_values, sizeof values);
    cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);
    cudaMalloc(&d_sums, sizeof sums);
    cudaMemcpy(d_sums, sums, sizeof sums, cudaMemcpyHostToDevice);
    solve(d_keys, d_values, d_sums, 8, 3);
    cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost);
    printf("expected: 7 6 7\nsums:    ");
    for (int value : sums)
        printf(" %d", value);
    printf("\n");
    cudaFree(d_keys);
    cudaFree(d_values);
    cudaFree(d_sums);
    return 0;
}
