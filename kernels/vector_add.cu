// Add two vectors: one thread for each element.
#include <stdio.h>
#include <stdlib.h>

#define N 4100000  // Too much for the caches.
#define THREADS 256

__global__ void add(const float *a, const float *b, float *total, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)  // Spare threads do nothing.
        total[i] = a[i] + b[i];
}

int main()
{
    size_t bytes = N * sizeof(float);
    float *a = (float *)malloc(bytes);
    float *b = (float *)malloc(bytes);
    float *total = (float *)malloc(bytes);
    for (int i = 0; i < N; i++) {
        a[i] = i;
        b[i] = 2 * i;
    }

    float *d_a, *d_b, *d_total;
    cudaMalloc(&d_a, bytes);
    cudaMalloc(&d_b, bytes);
    cudaMalloc(&d_total, bytes);

    // Copy in, launch, copy out. Which costs most?
    cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice);
    int blocks = (N + THREADS - 1) / THREADS;
    add<<<blocks, THREADS>>>(d_a, d_b, d_total, N);
    cudaMemcpy(total, d_total, bytes, cudaMemcpyDeviceToHost);

    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += total[i] != a[i] + b[i];
    printf("correct: %s\n", wrong ? "False" : "True");

    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_total);
    free(a);
    free(b);
    free(total);
    return 0;
}
