// Find the warmest of a million readings.
#include <math.h>
#include <stdio.h>

#define THREADS 256

__global__ void largest(const float *readings, float *warmest, int n)
{
    __shared__ float part[THREADS];
    int t = threadIdx.x;
    float mine = -INFINITY;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        mine = fmaxf(mine, readings[i]);
    part[t] = mine;
    for (int half = 128; half >= 1; half /= 2) {
        __syncthreads();
        if (t < half)
            part[t] = fmaxf(part[t], part[t + half]);
    }
    if (t == 0)
        warmest[blockIdx.x] = part[0];
}

void solve(const float *readings, float *warmest, int n)
{
    int blocks = min((n + THREADS - 1) / THREADS, 512);
    float *partial;
    cudaMalloc(&partial, blocks * sizeof(float));
    largest<<<blocks, THREADS>>>(readings, partial, n);
    largest<<<1, THREADS>>>(partial, warmest, blocks);
    cudaFree(partial);
}

int main()
{
    const int n = 1048576;
    static float readings[n];
    for (int i = 0; i < n; i++)
        readings[i] = i % 1000 / 20.0f - 60;
    static float warmest[1];

    float *d_readings;
    cudaMalloc(&d_readings, sizeof readings);
    cudaMemcpy(d_readings, readings, sizeof readings, cudaMemcpyHostToDevice);
    float *d_warmest;
    cudaMalloc(&d_warmest, sizeof warmest);
    solve(d_readings, d_warmest, n);
    cudaMemcpy(warmest, d_warmest, sizeof warmest, cudaMemcpyDeviceToHost);
    printf("warmest: %.9g\n", warmest[0]);
    cudaFree(d_readings);
    cudaFree(d_warmest);
    return 0;
}
