// Double an array of any length.
#include <stdio.h>

#define THREADS 256

__global__ void twice(const float *x, float *y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // TODO: spare threads must do nothing.
    y[i] = 2 * x[i];
}

// x and y are already on the device.
void solve(const float *x, float *y, int n)
{
    int blocks = n / THREADS;  // TODO: round up.
    twice<<<blocks, THREADS>>>(x, y, n);
}

int main()
{
    float x[1000], y[1000], *d_x, *d_y;
    for (int i = 0; i < 1000; i++)
        x[i] = 1;
    cudaMalloc(&d_x, sizeof x);
    cudaMalloc(&d_y, sizeof y);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMemset(d_y, 0, sizeof y);

    solve(d_x, d_y, 1000);

    cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
    int undone = 0;
    for (int i = 0; i < 1000; i++)
        undone += y[i] != 2;
    printf("%d of 1000 left undone\n", undone);
    cudaFree(d_x);
    cudaFree(d_y);
    return 0;
}
