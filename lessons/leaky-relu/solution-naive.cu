// Leaky ReLU: right, and slow.
#include <stdio.h>

__global__ void activate(const float *x, float *y, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float value = x[i];
        y[i] = value > 0 ? value : value * 0.125f;
    }
}

void solve(const float *x, float *y, int n)
{
    activate<<<8, 256>>>(x, y, n);
}

int main()
{
    float x[6] = {-0.8, -0.5, 0.6, 0.2, -0.8, -0.1}, *d_x;
    float y[6], *d_y;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMalloc(&d_y, sizeof y);
    solve(d_x, d_y, 6);
    cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
    printf("expected: -0.1 -0.0625 0.6 0.2 -0.1 -0.0125\ny:       ");
    for (float value : y)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_x);
    cudaFree(d_y);
    return 0;
}
