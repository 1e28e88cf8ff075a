// Count how often each value from 0 to 255 occurs.
#include <stdio.h>
#include <stdlib.h>

#define BINS 256
#define BLOCKS 64

__global__ void histogram(const int *values, int *bins, int n)
{
    __shared__ int counts[BINS];
    int t = threadIdx.x;
    counts[t] = 0;
    __syncthreads();

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&counts[values[i]], 1);
    __syncthreads();

    bins[t] += counts[t];
}

// bins arrives full of zeros. A block has one thread for each bin.
void solve(const int *values, int *bins, int n)
{
    histogram<<<BLOCKS, BINS>>>(values, bins, n);
}

int main(void)
{
    enum { N = 262144 };
    static int values[N], bins[BINS];
    for (int i = 0; i < N; i++)
        values[i] = rand() % BINS;

    int *d_values, *d_bins;
    cudaMalloc(&d_values, sizeof values);
    cudaMalloc(&d_bins, sizeof bins);
    cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);
    cudaMemcpy(d_bins, bins, sizeof bins, cudaMemcpyHostToDevice);
    solve(d_values, d_bins, N);
    cudaMemcpy(bins, d_bins, sizeof bins, cudaMemcpyDeviceToHost);
    int total = 0;
    for (int b = 0; b < BINS; b++)
        total += bins[b];
    printf("counted %d of %d\n", total, N);
    cudaFree(d_values);
    cudaFree(d_bins);
    return 0;
}
