// Multiply two n by n matrices.
#include <stdio.h>

#define TILE 16

__global__ void matmul(const float *a, const float *b, float *c, int n)
{
    int x = threadIdx.x, y = threadIdx.y;
    int col = blockIdx.x * TILE + x;
    int row = blockIdx.y * TILE + y;
    float total = 0.0f;

    __shared__ float tile_a[TILE][TILE];
    __shared__ float tile_b[TILE][TILE];
    for (int start = 0; start < n; start += TILE) {
        tile_a[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0.0f;
        tile_b[y][x] = start + y < n && col < n ? b[(start + y) * n + col] : 0.0f;
        __syncthreads();  // The tiles are full.
        for (int k = 0; k < TILE; k++)
            total += tile_a[y][k] * tile_b[k][x];
    }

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
