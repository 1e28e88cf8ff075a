// A joint histogram: right, and slow.
#include <stdio.h>

__global__ void tally(const unsigned char *a, const unsigned char *b, int *counts, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&counts[(a[i] >> 6) * 4 + (b[i] >> 6)], 1);
}

void solve(const unsigned char *a, const unsigned char *b, int *counts, int n)
{
    tally<<<(n + 255) / 256, 256>>>(a, b, counts, n);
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
