// A polynomial.
#include <stdio.h>

void solve(const float *x, const float *c, float *y, int n, int terms)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    float x[4] = {-0.8, -0.5, 0.6, 0.2}, *d_x;
    float c[3] = {-0.8, -0.1, 0}, *d_c;
    float y[4], *d_y;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMalloc(&d_c, sizeof c);
    cudaMemcpy(d_c, c, sizeof c, cudaMemcpyHostToDevice);
    cudaMalloc(&d_y, sizeof y);
    solve(d_x, d_c, d_y, 4, 3);
    cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
    printf("expected: -0.72 -0.75 -0.86 -0.82\ny:       ");
    for (float value : y)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_x);
    cudaFree(d_c);
    cudaFree(d_y);
    return 0;
}
