// Keep the positive ones: right, and slow.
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

__global__ void compact(const int *values, int *kept, int n)
{
    __shared__ int ends[32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, start = 0;
    for (int first = 0; first < n; first += THREADS) {
        int value = first + threadIdx.x < n ? values[first + threadIdx.x] : 0;
        int place = warp_scan(value > 0, lane);
        if (lane == 31)
            ends[warp] = place;
        __syncthreads();
        int totals = warp_scan(ends[lane], lane);
        place += start + __shfl_sync(ALL_LANES, totals - ends[lane], warp);
        if (value > 0)
            kept[place - 1] = value;
        start += __shfl_sync(ALL_LANES, totals, 31);
        __syncthreads();
    }
}

void solve(const int *values, int *kept, int n)
{
    compact<<<1, THREADS>>>(values, kept, n);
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
