// Running totals by row.
#include <stdio.h>

#define ALL_LANES 0xffffffffu
#define WARPS 8

__device__ int warp_scan(int value, int lane)
{
    for (int gap = 1; gap <= 16; gap *= 2) {
        int below = __shfl_up_sync(ALL_LANES, value, gap);
        if (lane >= gap)
            value += below;
    }
    return value;
}

__global__ void scan_rows(const int *a, int *totals, int rows, int cols)
{
    int row = blockIdx.x * WARPS + threadIdx.y;
    if (row < rows) {
        int carried = 0;
        for (int first = 0; first < cols; first += 32) {
            int col = first + threadIdx.x;
            int total = carried + warp_scan(col < cols ? a[row * cols + col] : 0, threadIdx.x);
            if (col < cols)
                totals[row * cols + col] = total;
            carried = __shfl_sync(ALL_LANES, total, 31);
        }
    }
}

void solve(const int *a, int *totals, int rows, int cols)
{
    scan_rows<<<(rows + WARPS - 1) / WARPS, dim3(32, WARPS)>>>(a, totals, rows, cols);
}

int main()
{
    int a[10] = {8, 0, 1, 2, 1, 8, 8, 5, 0, 0}, *d_a;
    int totals[10], *d_totals;
    cudaMalloc(&d_a, sizeof a);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    cudaMalloc(&d_totals, sizeof totals);
    solve(d_a, d_totals, 2, 5);
    cudaMemcpy(totals, d_totals, sizeof totals, cudaMemcpyDeviceToHost);
    printf("expected: 8 8 9 11 12 8 16 21 21 21\ntotals:  ");
    for (int value : totals)
        printf(" %d", value);
    printf("\n");
    cudaFree(d_a);
    cudaFree(d_totals);
    return 0;
}
