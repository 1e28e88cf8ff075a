// A matrix product in which each thread makes several outputs.
#include <stdio.h>

#define TILE 32
#define EACH 4

__global__ void multiply(const float *a, const float *b, float *c, int n)
{
    __shared__ float tile_a[TILE][TILE];
    __shared__ float tile_b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y * EACH;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    float totals[EACH];
    for (int r = 0; r < EACH; r++)
        totals[r] = 0.0f;
    for (int start = 0; start < n; start += TILE) {
        for (int r = 0; r < EACH; r++) {
            tile_a[y + r][x] = row + r < n && start + x < n ? a[(row + r) * n + start + x] : 0.0f;
            tile_b[y + r][x] = start + y + r < n && col < n ? b[(start + y + r) * n + col] : 0.0f;
        }
        __syncthreads();
        for (int k = 0; k < TILE; k++) {
            float right = tile_b[k][x];
            for (int r = 0; r < EACH; r++)
                totals[r] += tile_a[y + r][k] * right;
        }
        __syncthreads();
    }
    for (int r = 0; r < EACH; r++)
        if (row + r < n && col < n)
            c[(row + r) * n + col] = totals[r];
}

void solve(const float *a, const float *b, float *c, int n)
{
    int tiles = (n + TILE - 1) / TILE;
    multiply<<<dim3(tiles, tiles), dim3(TILE, TILE / EACH)>>>(a, b, c, n);
}

int main()
{
    const int n = 768;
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
