// A blog's style: a matrix product with 8 x 8 results a thread, and float4 moves by macro.
#include <stdio.h>
#include <stdlib.h>
#define OFFSET(row, col, ld) ((row) * (ld) + (col))
#define FLOAT4(pointer) (reinterpret_cast<float4 *>(&(pointer))[0])

__global__ void naiveSgemm(float *a, float *b, float *c, int M, int N, int K) {
    int n = blockIdx.x * blockDim.x + threadIdx.x, m = blockIdx.y * blockDim.y + threadIdx.y;
    float psum = 0.0;
    for (int k = 0; k < K; k++) psum += a[OFFSET(m, k, K)] * b[OFFSET(k, n, N)];
    c[OFFSET(m, n, N)] = psum;
}

__global__ void tiledSgemm(float *__restrict__ a, float *__restrict__ b, float *__restrict__ c, int M, int N, int K) {
    const int BM = 128, BN = 128, BK = 8, TM = 8, TN = 8;
    const int tx = threadIdx.x, ty = threadIdx.y, tid = ty * blockDim.x + tx;
    __shared__ float s_a[BM][BK], s_b[BK][BN];
    float r_c[TM][TN] = {0.0};
    int am = tid >> 1, ak = (tid & 1) << 2, bk = tid >> 5, bn = (tid & 31) << 2;
    for (int step = 0; step < K / BK; step++) {
        FLOAT4(s_a[am][ak]) = FLOAT4(a[OFFSET(blockIdx.y * BM + am, step * BK + ak, K)]);
        FLOAT4(s_b[bk][bn]) = FLOAT4(b[OFFSET(step * BK + bk, blockIdx.x * BN + bn, N)]);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < BK; k++)
#pragma unroll
            for (int m = 0; m < TM; m++)
#pragma unroll
                for (int n = 0; n < TN; n++) r_c[m][n] += s_a[ty * TM + m][k] * s_b[k][tx * TN + n];
        __syncthreads();
    }
    for (int i = 0; i < TM; i++)
        for (int j = 0; j < TN; j += 4)
            FLOAT4(c[OFFSET(blockIdx.y * BM + ty * TM + i, blockIdx.x * BN + tx * TN + j, N)]) = FLOAT4(r_c[i][j]);
}

int main() {
    const int M = 1536, N = 1408, K = 128;
    float *h = (float *)malloc(M * N * 4), *a, *b, *c;
    for (int i = 0; i < M * N; i++) h[i] = i % 7 - 3;
    cudaMalloc(&a, M * K * 4), cudaMalloc(&b, K * N * 4), cudaMalloc(&c, M * N * 4);
    cudaMemcpy(a, h, M * K * 4, cudaMemcpyHostToDevice);
    cudaMemcpy(b, h + 5, K * N * 4, cudaMemcpyHostToDevice);
    for (int version = 0; version < 2; version++) {
        if (version == 0) naiveSgemm<<<dim3(N / 32, M / 32), dim3(32, 32)>>>(a, b, c, M, N, K);
        else tiledSgemm<<<dim3(N / 128, M / 128), dim3(16, 16)>>>(a, b, c, M, N, K);
        cudaMemcpy(h, c, M * N * 4, cudaMemcpyDeviceToHost);
        printf("%.0f %.0f\n", h[17], h[M * N - 1]);
    }
    cudaFree(a), cudaFree(b), cudaFree(c);
}
