// Merges two sorted arrays by co-rank, with 1, 8 and 64 outputs per thread.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

__device__ int corank(int k, const int* a, int m, const int* b, int n)
{
    int low = max(0, k - n), high = min(k, m);
    while (low < high) {
        int i = (low + high) / 2;
        if (a[i] <= b[k - i - 1]) low = i + 1; else high = i;
    }
    return low;
}

__global__ void merge(const int* a, int m, const int* b, int n, int* c, int each)
{
    int k = (blockIdx.x * blockDim.x + threadIdx.x) * each, i = corank(k, a, m, b, n), j = k - i;
    for (int end = k + each; k < end; k++) c[k] = j >= n || (i < m && a[i] <= b[j]) ? a[i++] : b[j++];
}

int main()
{
    const int n = 1 << 18;
    size_t bytes = 2 * n * sizeof(int);
    int *h = (int*)malloc(bytes), *in, *out;
    unsigned s = 4;
    for (int i = 0; i < 2 * n; i++) { s = s * 1664525u + 1013904223u; h[i] = (i % n ? h[i - 1] : 0) + (s >> 28); }
    cudaMalloc(&in, bytes); cudaMalloc(&out, bytes);
    cudaMemcpy(in, h, bytes, cudaMemcpyHostToDevice);
    for (int each = 1; each <= 64; each *= 8) {
        for (int rep = 0; rep < 3; rep++) merge<<<2 * n / each / 128, 128>>>(in, n, in + n, n, out, each);
        cudaMemcpy(h, out, bytes, cudaMemcpyDeviceToHost);
        int wrong = 0;
        for (int i = 1; i < 2 * n; i++) wrong += h[i - 1] > h[i];
        printf("%d: %d out of order, median %d\n", each, wrong, h[n]);
    }
    cudaFree(in); cudaFree(out); free(h);
}
