// Sums by sorted key.
#include <stdio.h>

void solve(const int *keys, const int *values, int *sums, int n, int groups)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    int keys[8] = {0, 0, 0, 0, 1, 2, 2, 2}, *d_keys;
    int values[8] = {0, 0, 3, 4, 6, 4, 2, 1}, *d_values;
    int sums[3] = {0}, *d_sums;
    cudaMalloc(&d_keys, sizeof keys);
    cudaMemcpy(d_keys, keys, sizeof keys, cudaMemcpyHostToDevice);
    cudaMalloc(&d_values, sizeof values);
    cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);
    cudaMalloc(&d_sums, sizeof sums);
    cudaMemcpy(d_sums, sums, sizeof sums, cudaMemcpyHostToDevice);
    solve(d_keys, d_values, d_sums, 8, 3);
    cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost);
    printf("expected: 7 6 7\nsums:    ");
    for (int value : sums)
        printf(" %d", value);
    printf("\n");
    cudaFree(d_keys);
    cudaFree(d_values);
    cudaFree(d_sums);
    return 0;
}
