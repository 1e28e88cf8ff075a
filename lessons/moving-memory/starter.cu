// A fading memory.
#include <stdio.h>

void solve(const float *x, float *y, float fade, int rows, int cols)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    float x[8] = {-0.8, -0.5, 0.6, 0.2, -0.8, -0.1, 0, -0.7}, *d_x;
    float y[8], *d_y;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMalloc(&d_y, sizeof y);
    solve(d_x, d_y, 0.8, 2, 4);
    cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
    printf("expected: -0.8 -1.14 -0.312 -0.0496 -0.8 -0.74 -0.592 -1.17\ny:       ");
    for (float value : y)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_x);
    cudaFree(d_y);
    return 0;
}
