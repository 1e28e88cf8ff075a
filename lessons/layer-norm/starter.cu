// Layer normalisation.
#include <stdio.h>

void solve(const float *x, float *y, int rows, int cols)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    float x[6] = {2.2, 2.5, 3.6, 2.2, 1.2, 1.9}, *d_x;
    float y[6], *d_y;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMalloc(&d_y, sizeof y);
    solve(d_x, d_y, 2, 3);
    cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
    printf("expected: -0.94 -0.442 1.38 1.03 -1.35 0.317\ny:       ");
    for (float value : y)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_x);
    cudaFree(d_y);
    return 0;
}
