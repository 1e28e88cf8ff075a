// Running totals by row.
#include <stdio.h>

void solve(const int *a, int *totals, int rows, int cols)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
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
