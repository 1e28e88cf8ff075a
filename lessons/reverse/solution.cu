// Reverse in place.
#include <stdio.h>

__global__ void swap_ends(int *values, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n / 2; i += gridDim.x * blockDim.x) {
        int left = values[i], right = values[n - 1 - i];
        values[i] = right;
        values[n - 1 - i] = left;
    }
}

void solve(int *values, int n)
{
    swap_ends<<<min(n / 512 + 1, 2048), 256>>>(values, n);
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
