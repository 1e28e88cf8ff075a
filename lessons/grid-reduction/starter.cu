// Find the warmest of a million readings.
#include <math.h>
#include <stdio.h>

// TODO: write a kernel that many blocks can share, and launch it twice.
__global__ void largest(const float *readings, float *warmest, int n)
{
    float mine = readings[0];
    for (int i = 0; i < n; i++)
        mine = fmaxf(mine, readings[i]);
    warmest[0] = mine;
}

void solve(const float *readings, float *warmest, int n)
{
    largest<<<1, 1>>>(readings, warmest, n);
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
