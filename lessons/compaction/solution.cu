// Keep the positive ones.
#include <stdio.h>

#define ALL_LANES 0xffffffffu
#define THREADS 1024

__global__ void count(const int *values, int *counts, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int found = __syncthreads_count(i < n && values[i] > 0);
    if (threadIdx.x == 0)
        counts[blockIdx.x] = found;
}

__device__ int warp_sum(int value)
{
    for (int gap = 16; gap >= 1; gap /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, gap);
    return value;
}

__device__ int warp_scan(int value, int lane)
{
    for (int gap = 1; gap <= 16; gap *= 2) {
        int below = __shfl_up_sync(ALL_LANES, value, gap);
        if (lane >= gap)
            value += below;
    }
    return value;
}

__global__ void compact(const int *values, const int *counts, int *kept, int n)
{
    __shared__ int ends[32];
    __shared__ int earlier[32];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lane = threadIdx.x % 32;
    int warp = threadIdx.x / 32;
    int value = i < n ? values[i] : 0;
    int place = warp_scan(value > 0, lane), before = 0;
    for (int block = threadIdx.x; block < blockIdx.x; block += THREADS)
        before += counts[block];
    before = warp_sum(before);
    if (lane == 31) {
        ends[warp] = place;
        earlier[warp] = before;
    }
    __syncthreads();
    place += warp_sum(earlier[lane] + (lane < warp ? ends[lane] : 0));
    if (value > 0)
        kept[place - 1] = value;
}

void solve(const int *values, int *kept, int n)
{
    int blocks = (n + THREADS - 1) / THREADS;
    int *counts;
    cudaMalloc(&counts, blocks * sizeof(int));
    count<<<blocks, THREADS>>>(values, counts, n);
    compact<<<blocks, THREADS>>>(values, counts, kept, n);
    cudaFree(counts);
}

int main()
{
    int values[8] = {6, -8, -6, -5, -6, 6, 7, 2}, *d_values;
    int kept[8] = {0}, *d_kept;
    cudaMalloc(&d_values, sizeof values);
    cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);
    cudaMalloc(&d_kept, sizeof kept);
    cudaMemcpy(d_kept, kept, sizeof kept, cudaMemcpyHostToDevice);
    solve(d_values, d_kept, 8);
    cudaMemcpy(kept, d_kept, sizeof kept, cudaMemcpyDeviceToHost);
    printf("expected: 6 6 7 2 0 0 0 0\nkept:    ");
    for (int value : kept)
        printf(" %d", value);
    printf("\n");
    cudaFree(d_values);
    cudaFree(d_kept);
    return 0;
}
