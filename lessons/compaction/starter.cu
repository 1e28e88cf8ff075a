// Keep the positive ones.
#include <stdio.h>

void solve(const int *values, int *kept, int n)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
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
