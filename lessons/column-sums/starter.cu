// Column sums.
#include <stdio.h>

void solve(const int *a, int *sums, int rows, int cols)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    int a[12] = {8, 0, 1, 2, 1, 8, 8, 5, 0, 0, 3, 4}, *d_a;
    int sums[4] = {0}, *d_sums;
    cudaMalloc(&d_a, sizeof a);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    cudaMalloc(&d_sums, sizeof sums);
    cudaMemcpy(d_sums, sums, sizeof sums, cudaMemcpyHostToDevice);
    solve(d_a, d_sums, 3, 4);
    cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost);
    printf("expected: 9 8 12 11\nsums:    ");
    for (int value : sums)
        printf(" %d", value);
    printf("\n");
    cudaFree(d_a);
    cudaFree(d_sums);
    return 0;
}
