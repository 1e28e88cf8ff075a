// Dot product.
#include <stdio.h>

void solve(const float *a, const float *b, float *total, int n)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    float a[5] = {2, -2, -2, -1, -2}, *d_a;
    float b[5] = {2, 2, 0, -2, -2}, *d_b;
    float total[1] = {0}, *d_total;
    cudaMalloc(&d_a, sizeof a);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    cudaMalloc(&d_b, sizeof b);
    cudaMemcpy(d_b, b, sizeof b, cudaMemcpyHostToDevice);
    cudaMalloc(&d_total, sizeof total);
    cudaMemcpy(d_total, total, sizeof total, cudaMemcpyHostToDevice);
    solve(d_a, d_b, d_total, 5);
    cudaMemcpy(total, d_total, sizeof total, cudaMemcpyDeviceToHost);
    printf("expected: 6\ntotal:   ");
    for (float value : total)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_total);
    return 0;
}
