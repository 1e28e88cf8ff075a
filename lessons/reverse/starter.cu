// Reverse in place.
#include <stdio.h>

void solve(int *values, int n)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    int values[7] = {81, 8, 17, 23, 18, 80, 86}, *d_values;
    cudaMalloc(&d_values, sizeof values);
    cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);
    solve(d_values, 7);
    cudaMemcpy(values, d_values, sizeof values, cudaMemcpyDeviceToHost);
    printf("expected: 86 80 18 23 17 8 81\nvalues:  ");
    for (int value : values)
        printf(" %d", value);
    printf("\n");
    cudaFree(d_values);
    return 0;
}
