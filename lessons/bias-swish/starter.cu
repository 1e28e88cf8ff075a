// Bias, swish and residual.
#include <stdio.h>

void solve(const float *x, const float *bias, float *y, int rows, int cols)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    float x[6] = {-0.8, -0.5, 0.6, 0.2, -0.8, -0.1}, *d_x;
    float bias[3] = {0, -0.7, 0.5}, *d_bias;
    float y[6], *d_y;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMalloc(&d_bias, sizeof bias);
    cudaMemcpy(d_bias, bias, sizeof bias, cudaMemcpyHostToDevice);
    cudaMalloc(&d_y, sizeof y);
    solve(d_x, d_bias, d_y, 2, 3);
    cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
    printf("expected: -1.05 -0.778 1.43 0.31 -1.07 0.139\ny:       ");
    for (float value : y)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_x);
    cudaFree(d_bias);
    cudaFree(d_y);
    return 0;
}
