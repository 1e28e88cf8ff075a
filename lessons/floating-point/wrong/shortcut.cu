// Add up a million small floats.
#include <stdio.h>

#define THREADS 256

__global__ void add_up(const float *x, float *total, int n)
{
    __shared__ float part[THREADS];
    int t = threadIdx.x;
    double mine = 0.0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        mine += x[i];
    part[t] = mine;
    for (int half = 128; half >= 1; half /= 2) {
        __syncthreads();
        if (t < half)
            part[t] = part[t] + part[t + half];
    }
    if (t == 0)
        atomicAdd(&total[0], part[0]);
}

void solve(const float *x, float *total, int n)
{
    add_up<<<min((n + THREADS - 1) / THREADS, 256), THREADS>>>(x, total, n);
}

int main()
{
    const int n = 1000000;
    static float x[n];
    for (int i = 0; i < n; i++)
        x[i] = 0.1f;
    static float total[1];

    float *d_x;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    float *d_total;
    cudaMalloc(&d_total, sizeof total);
    cudaMemcpy(d_total, total, sizeof total, cudaMemcpyHostToDevice);
    solve(d_x, d_total, n);
    cudaMemcpy(total, d_total, sizeof total, cudaMemcpyDeviceToHost);
    printf("total: %.9g\n", total[0]);
    cudaFree(d_x);
    cudaFree(d_total);
    return 0;
}
