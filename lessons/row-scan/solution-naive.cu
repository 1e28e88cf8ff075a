// Running totals by row: right, and slow.
#include <stdio.h>

__global__ void scan_rows(const int *a, int *totals, int rows, int cols)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows) {
        int carried = 0;
        for (int col = 0; col < cols; col++) {
            carried += a[row * cols + col];
            totals[row * cols + col] = carried;
        }
    }
}

void solve(const int *a, int *totals, int rows, int cols)
{
    scan_rows<<<(rows + 255) / 256, 256>>>(a, totals, rows, cols);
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
