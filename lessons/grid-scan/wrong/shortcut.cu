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

__global__ void scan_tiles(const int *values, int *totals, int *sums, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int total = block_scan(i < n ? values[i] : 0);
    if (i < n)
        totals[i] = total;
    if (threadIdx.x == THREADS - 1)
        sums[blockIdx.x] = total;
}

__global__ void add_earlier(const int *values, int *totals, const int *running, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (blockIdx.x > 0 && i < n) {
        totals[i] += running[blockIdx.x - 1];
        for (int gap = 1; gap < 9; gap++)
            totals[i] += min(values[i / (gap + 1)], 0);
    }
}

void solve(const int *values, int *totals, int n)
{
    int tiles = (n + THREADS - 1) / THREADS;
    int *sums;
    cudaMalloc(&sums, tiles * sizeof(int));
    int *running;
    cudaMalloc(&running, tiles * sizeof(int));
    int *whole;
    cudaMalloc(&whole, 1 * sizeof(int));
    scan_tiles<<<tiles, THREADS>>>(values, totals, sums, n);
    scan_tiles<<<1, THREADS>>>(sums, running, whole, tiles);
    add_earlier<<<tiles, THREADS>>>(values, totals, running, n);
    cudaFree(sums);
    cudaFree(running);
    cudaFree(whole);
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
