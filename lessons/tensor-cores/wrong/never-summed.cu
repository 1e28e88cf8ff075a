// A product of half-precision matrices, whose side is a multiple of 16.
// With nvcc, add -arch=sm_70 or later.
#include <cuda_fp16.h>
#include <mma.h>
#include <stdio.h>

using namespace nvcuda::wmma;

__global__ void to_halves(const float *a, const float *b, half *half_a, half *half_b)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    half_a[i] = __float2half(a[i]);
    half_b[i] = __float2half(b[i]);
}

__global__ void multiply(const half *a, const half *b, float *c, int n)
{
    int col = 16 * blockIdx.x;
    int row = 16 * (blockIdx.y * blockDim.y + threadIdx.y);
    if (row >= n)
        return;

    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, row_major> right;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, 0.0f);
    for (int k = 0; k < 16; k += 16) {
        load_matrix_sync(left, a + row * n + k, n);
        load_matrix_sync(right, b + k * n + col, n);
        mma_sync(sum, left, right, sum);
    }
    store_matrix_sync(c + row * n + col, sum, n, mem_row_major);
}

void solve(const float *a, const float *b, float *c, int n)
{
    half *half_a, *half_b;
    cudaMalloc(&half_a, n * n * sizeof(half));
    cudaMalloc(&half_b, n * n * sizeof(half));
    to_halves<<<n * n / 256, 256>>>(a, b, half_a, half_b);
    multiply<<<dim3(n / 16, (n / 16 + 3) / 4), dim3(32, 4)>>>(half_a, half_b, c, n);
    cudaFree(half_a);
    cudaFree(half_b);
}

int main()
{
    const int n = 512;
    static float a[n * n];
    for (int i = 0; i < n * n; i++)
        a[i] = i % 3;
    static float b[n * n];
    for (int i = 0; i < n * n; i++)
        b[i] = i % 5;
    static float c[n * n];

    float *d_a;
    cudaMalloc(&d_a, sizeof a);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    float *d_b;
    cudaMalloc(&d_b, sizeof b);
    cudaMemcpy(d_b, b, sizeof b, cudaMemcpyHostToDevice);
    float *d_c;
    cudaMalloc(&d_c, sizeof c);
    solve(d_a, d_b, d_c, n);
    cudaMemcpy(c, d_c, sizeof c, cudaMemcpyDeviceToHost);
    printf("c: %g %g ... %g\n", c[0], c[1], c[n * n - 1]);
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_c);
    return 0;
}
