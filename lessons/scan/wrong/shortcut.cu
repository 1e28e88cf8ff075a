// One block does everything.
#include <stdio.h>

#define THREADS 256

__global__ void scan(const int *values, int *totals, int n)
{
    __shared__ int part[THREADS];
    int t = threadIdx.x;
    for (int i = t; i - t < n; i += THREADS) {
        part[t] = i < n ? values[i] : 0;
        __syncthreads();

        for (int gap = 1; gap < THREADS; gap *= 2) {
            int left = t >= gap ? part[t - gap] : 0;
            __syncthreads();  // Everyone has read.
            part[t] += left;
            __syncthreads();  // Everyone has written.
        }

        if (i < n)
            totals[i] = part[t];
    }
}

void solve(const int *values, int *totals, int n)
{
    scan<<<1, THREADS>>>(values, totals, n);
}

int main(void)
{
    enum { N = 65536 };
    static int values[N], totals[N];
    for (int i = 0; i < N; i++)
        values[i] = 1;

    int *d_values, *d_totals;
    cudaMalloc(&d_values, sizeof values);
    cudaMalloc(&d_totals, sizeof totals);
    cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);
    solve(d_values, d_totals, N);
    cudaMemcpy(totals, d_totals, sizeof totals, cudaMemcpyDeviceToHost);
    printf("the totals of ones begin");
    for (int i = 0; i < 8; i++)
        printf(" %d", totals[i]);
    printf("\n");
    cudaFree(d_values);
    cudaFree(d_totals);
    return 0;
}
