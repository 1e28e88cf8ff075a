// Sort each row.
#include <stdio.h>

void solve(int *a, int rows, int cols)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    int a[10] = {811, 85, 179, 236, 181, 801, 869, 582, 39, 94}, *d_a;
    cudaMalloc(&d_a, sizeof a);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    solve(d_a, 2, 5);
    cudaMemcpy(a, d_a, sizeof a, cudaMemcpyDeviceToHost);
    printf("expected: 85 179 181 236 811 39 94 582 801 869\na:       ");
    for (int value : a)
        printf(" %d", value);
    printf("\n");
    cudaFree(d_a);
    return 0;
}
