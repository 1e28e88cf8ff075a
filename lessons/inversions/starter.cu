// Count the inversions.
#include <stdio.h>

void solve(const float *x, int *total, int n)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    float x[5] = {-0.8, -0.5, 0.6, 0.2, -0.8}, *d_x;
    int total[1] = {0}, *d_total;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMalloc(&d_total, sizeof total);
    cudaMemcpy(d_total, total, sizeof total, cudaMemcpyHostToDevice);
    solve(d_x, d_total, 5);
    cudaMemcpy(total, d_total, sizeof total, cudaMemcpyDeviceToHost);
    printf("expected: 4\ntotal:   ");
    for (int value : total)
        printf(" %d", value);
    printf("\n");
    cudaFree(d_x);
    cudaFree(d_total);
    return 0;
}
