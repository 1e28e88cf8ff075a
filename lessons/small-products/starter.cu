// Many small products.
#include <stdio.h>

void solve(const float *a, const float *b, float *c, int count, int side)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    float a[8] = {2, -3, -2, -2, -2, 2, 3, 1}, *d_a;
    float b[8] = {-3, -3, -1, 0, 1, 0, -2, -2}, *d_b;
    float c[8], *d_c;
    cudaMalloc(&d_a, sizeof a);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    cudaMalloc(&d_b, sizeof b);
    cudaMemcpy(d_b, b, sizeof b, cudaMemcpyHostToDevice);
    cudaMalloc(&d_c, sizeof c);
    solve(d_a, d_b, d_c, 2, 2);
    cudaMemcpy(c, d_c, sizeof c, cudaMemcpyDeviceToHost);
    printf("expected: -3 -6 8 6 -6 -4 1 -2\nc:       ");
    for (float value : c)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_c);
    return 0;
}
