// A joint histogram.
#include <stdio.h>

__global__ void tally(const unsigned char *a, const unsigned char *b, int *counts, int n)
{
    __shared__ int own[4][4];
    int t = threadIdx.x;
    if (t < 16)
        own[t / 4][t % 4] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[a[i] >> 6][b[i] >> 6], 1);
    __syncthreads();
    if (t < 16)
        atomicAdd(&counts[t / 4 * 4 + t % 4], own[t / 4][t % 4]);
}

void solve(const unsigned char *a, const unsigned char *b, int *counts, int n)
{
    tally<<<min((n + 1023) / 1024, 264), 1024>>>(a, b, counts, n);
}

int main()
{
    unsigned char a[6] = {207, 21, 45, 60, 46, 205}, *d_a;
    unsigned char b[6] = {222, 149, 10, 24, 85, 110}, *d_b;
    int counts[16] = {0}, *d_counts;
    cudaMalloc(&d_a, sizeof a);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    cudaMalloc(&d_b, sizeof b);
    cudaMemcpy(d_b, b, sizeof b, cudaMemcpyHostToDevice);
    cudaMalloc(&d_counts, sizeof counts);
    cudaMemcpy(d_counts, counts, sizeof counts, cudaMemcpyHostToDevice);
    solve(d_a, d_b, d_counts, 6);
    cudaMemcpy(counts, d_counts, sizeof counts, cudaMemcpyDeviceToHost);
    printf("expected: 2 1 1 0 0 0 0 0 0 0 0 0 0 1 0 1\ncounts:  ");
    for (int value : counts)
        printf(" %d", value);
    printf("\n");
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_counts);
    return 0;
}
