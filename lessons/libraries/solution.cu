// A matrix product: c, of m by n, is a, of m by k, times b, of k by n.
// With nvcc, add -lcublas.
#include <cublas_v2.h>
#include <stdio.h>

void solve(const float *a, const float *b, float *c, int m, int k, int n)
{
    const float one = 1.0f, zero = 0.0f;
    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n);
    cublasDestroy(handle);
}

int main()
{
    const int m = 640, k = 384, n = 768;
    static float a[m * k];
    for (int i = 0; i < m * k; i++)
        a[i] = i % 3;
    static float b[k * n];
    for (int i = 0; i < k * n; i++)
        b[i] = i % 5;
    static float c[m * n];

    float *d_a;
    cudaMalloc(&d_a, sizeof a);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    float *d_b;
    cudaMalloc(&d_b, sizeof b);
    cudaMemcpy(d_b, b, sizeof b, cudaMemcpyHostToDevice);
    float *d_c;
    cudaMalloc(&d_c, sizeof c);
    solve(d_a, d_b, d_c, m, k, n);
    cudaMemcpy(c, d_c, sizeof c, cudaMemcpyDeviceToHost);
    printf("c: %g %g ... %g\n", c[0], c[1], c[m * n - 1]);
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_c);
    return 0;
}
