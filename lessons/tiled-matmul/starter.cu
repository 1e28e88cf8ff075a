// Multiply two n by n matrices.
#include <stdio.h>

#define TILE 16

__global__ void matmul(const float *a, const float *b, float *c, int n)
{
    int x = threadIdx.x, y = threadIdx.y;
    int col = blockIdx.x * TILE + x;
    int row = blockIdx.y * TILE + y;
    float total = 0.0f;

    // TODO: go through a and b a tile at a time, by way of shared memory.
    if (row < n && col < n)
        for (int k = 0; k < n; k++)
            total += a[row * n + k] * b[k * n + col];

    if (row < n && col < n)
        c[row * n + col] = total;
}

void solve(const float *a, const float *b, float *c, int n)
{
    int blocks = (n + TILE - 1) / TILE;
    matmul<<<dim3(blocks, blocks), dim3(TILE, TILE)>>>(a, b, c, n);
}

int main(void)
{
    enum { N = 128 };
    static float a[N * N], b[N * N], c[N * N];
    for (int i = 0; i < N * N; i++) {
        a[i] = 1.0f;
        b[i] = 2.0f;
    }

    float *d_a, *d_b, *d_c;
    cudaMalloc(&d_a, sizeof a);
    cudaMalloc(&d_b, sizeof b);
    cudaMalloc(&d_c, sizeof c);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, b, sizeof b, cudaMemcpyHostToDevice);
    solve(d_a, d_b, d_c, N);
    cudaMemcpy(c, d_c, sizeof c, cudaMemcpyDeviceToHost);
    printf("c[0][0] = %g, expected %d\n", c[0], 2 * N);
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_c);
    return 0;
}
