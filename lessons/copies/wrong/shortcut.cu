// There are two copies, and one block does everything between them.
#include <stdio.h>
#include <stdlib.h>

#define THREADS 256

__global__ void cool(float *cups, int n)
{
    for (int i = threadIdx.x; i < n; i += THREADS)
        cups[i] -= 0.1f * (cups[i] - 20.0f);
}

void solve(float *cups, int n, int minutes)
{
    int blocks = (n + THREADS - 1) / THREADS;
    size_t bytes = n * sizeof(float);
    float *d_cups;
    cudaMalloc(&d_cups, bytes);
    cudaMemcpy(d_cups, cups, bytes, cudaMemcpyHostToDevice);
    for (int minute = 0; minute < minutes; minute++)
        cool<<<1, THREADS>>>(d_cups, n);
    cudaMemcpy(cups, d_cups, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_cups);
}

int main()
{
    int n = 1048576;
    float *cups = (float *)malloc(n * sizeof(float));
    for (int i = 0; i < n; i++)
        cups[i] = 90.0f;
    solve(cups, n, 10);
    printf("After 10 minutes: %.1f degrees\n", cups[0]);
    free(cups);
    return 0;
}
