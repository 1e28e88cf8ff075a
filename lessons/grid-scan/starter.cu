// Running totals of a million numbers.
#include <stdio.h>

#define ALL_LANES 0xffffffffu
#define THREADS 1024

__device__ int warp_scan(int value, int lane)
{
    for (int gap = 1; gap <= 16; gap *= 2) {
        int below = __shfl_up_sync(ALL_LANES, value, gap);
        if (lane >= gap)
            value += below;
    }
    return value;
}

// The sum of this thread's value and those of all the threads before it in the block.
__device__ int block_scan(int value)
{
    __shared__ int ends[32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    value = warp_scan(value, lane);
    if (lane == 31)
        ends[warp] = value;
    __syncthreads();
    if (warp == 0)
        ends[lane] = warp_scan(ends[lane], lane);
    __syncthreads();
    return value + (warp > 0 ? ends[warp - 1] : 0);
}

// TODO: scan the tiles, scan their totals, and add those back.
__global__ void scan(const int *values, int *totals, int n)
{
    int total = 0;
    for (int i = 0; i < n; i++) {
        total += values[i];
        totals[i] = total;
    }
}

void solve(const int *values, int *totals, int n)
{
    scan<<<1, 1>>>(values, totals, n);
}

int main()
{
    const int n = 1048576;
    static int values[n];
    for (int i = 0; i < n; i++)
        values[i] = i % 3;
    static int totals[n];

    int *d_values;
    cudaMalloc(&d_values, sizeof values);
    cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);
    int *d_totals;
    cudaMalloc(&d_totals, sizeof totals);
    solve(d_values, d_totals, n);
    cudaMemcpy(totals, d_totals, sizeof totals, cudaMemcpyDeviceToHost);
    printf("totals: %d %d ... %d\n", totals[0], totals[1], totals[n - 1]);
    cudaFree(d_values);
    cudaFree(d_totals);
    return 0;
}
