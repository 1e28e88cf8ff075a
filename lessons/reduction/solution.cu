// Each block sums its 256 values.
#include <stdio.h>

#define THREADS 256

__global__ void block_sums(const int *values, int *sums, int n)
{
    __shared__ int part[THREADS];
    int t = threadIdx.x;
    int i = blockIdx.x * THREADS + t;
    part[t] = i < n ? values[i] : 0;
    __syncthreads();

    for (int half = THREADS / 2; half > 0; half /= 2) {
        if (t < half)
            part[t] += part[t + half];
        __syncthreads();
    }

    if (t == 0)
        sums[blockIdx.x] = part[0];
}

void solve(const int *values, int *sums, int n)
{
    block_sums<<<(n + THREADS - 1) / THREADS, THREADS>>>(values, sums, n);
}

int main(void)
{
    enum { N = 65536 };
    static int values[N], sums[N / THREADS];
    for (int i = 0; i < N; i++)
        values[i] = 1;

    int *d_values, *d_sums;
    cudaMalloc(&d_values, sizeof values);
    cudaMalloc(&d_sums, sizeof sums);
    cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);
    solve(d_values, d_sums, N);
    cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost);
    int total = 0;
    for (int b = 0; b < N / THREADS; b++)
        total += sums[b];
    printf("%d ones add up to %d\n", N, total);
    cudaFree(d_values);
    cudaFree(d_sums);
    return 0;
}
