// Each warp sums its 32 values, without touching shared memory.
#include <stdio.h>

#define THREADS 256
#define ALL_LANES 0xffffffffu

// All 32 lanes call this. Lane 0 gets the sum of their values.
__device__ int warp_sum(int value)
{
    // TODO: five rounds of shuffling down and adding.
    return value;
}

__global__ void warp_sums(const int *values, int *sums, int n)
{
    int i = blockIdx.x * THREADS + threadIdx.x;
    int total = warp_sum(i < n ? values[i] : 0);  // Lanes past the end stay, and bring a zero.
    if (threadIdx.x % 32 == 0 && i < n)
        sums[i / 32] = total;
}

void solve(const int *values, int *sums, int n)
{
    warp_sums<<<(n + THREADS - 1) / THREADS, THREADS>>>(values, sums, n);
}

int main(void)
{
    enum { N = 65536 };
    static int values[N], sums[N / 32];
    for (int i = 0; i < N; i++)
        values[i] = 1;

    int *d_values, *d_sums;
    cudaMalloc(&d_values, sizeof values);
    cudaMalloc(&d_sums, sizeof sums);
    cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);
    solve(d_values, d_sums, N);
    cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost);
    printf("32 ones add up to %d\n", sums[0]);
    cudaFree(d_values);
    cudaFree(d_sums);
    return 0;
}
