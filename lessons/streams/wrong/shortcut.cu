// Nothing is copied: the kernel reaches over the bus.
#include <math.h>
#include <stdio.h>

#define THREADS 256
#define CHUNKS 4

__global__ void root(const float *a, float *x, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] = sqrtf(a[i]);
}

void solve(const float *a, float *roots, int n)
{
    float *d_x;
    cudaMalloc(&d_x, n * sizeof(float));
    cudaStream_t streams[CHUNKS];
    for (int k = 0; k < CHUNKS; k++)
        cudaStreamCreate(&streams[k]);

    for (int k = 0; k < CHUNKS; k++) {
        int start = k * n / CHUNKS;
        int count = (k + 1) * n / CHUNKS - start;
        int blocks = (count + THREADS - 1) / THREADS;
        size_t bytes = count * sizeof(float);
        root<<<blocks, THREADS, 0, streams[k]>>>(a + start, roots + start, count);
    }

    for (int k = 0; k < CHUNKS; k++) {
        cudaStreamSynchronize(streams[k]);
        cudaStreamDestroy(streams[k]);
    }
    cudaFree(d_x);
}

int main()
{
    int n = 4194304;
    float *a, *roots;
    cudaMallocHost(&a, n * sizeof(float));
    cudaMallocHost(&roots, n * sizeof(float));
    for (int i = 0; i < n; i++)
        a[i] = 49.0f;
    solve(a, roots, n);
    printf("First and last: %.1f %.1f\n", roots[0], roots[n - 1]);
    cudaFreeHost(a);
    cudaFreeHost(roots);
    return 0;
}
