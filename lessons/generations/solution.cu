// y = a * x + y, for every GPU from 2006 on.
#include <stdio.h>

#define BLOCKS 1024
#define THREADS 256

__global__ void saxpy(float a, const float *x, float *y, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        y[i] = a * x[i] + y[i];
}

void solve(float a, const float *x, float *y, int n)
{
    saxpy<<<BLOCKS, THREADS>>>(a, x, y, n);
}

int main(void)
{
    enum { N = 16 * 1024 * 1024 };
    static float x[N], y[N];
    for (int i = 0; i < N; i++)
        x[i] = y[i] = 1.0f;

    float *d_x, *d_y;
    cudaMalloc(&d_x, sizeof x);
    cudaMalloc(&d_y, sizeof y);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMemcpy(d_y, y, sizeof y, cudaMemcpyHostToDevice);
    solve(2.0f, d_x, d_y, N);
    cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
    printf("the last y is %g and should be 3\n", y[N - 1]);
    cudaFree(d_x);
    cudaFree(d_y);
    return 0;
}
