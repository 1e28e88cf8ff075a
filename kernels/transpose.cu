// Transpose a matrix three ways, each faster.
#include <stdio.h>

#define N 1024
#define TILE 32

// A warp reads one row, but writes to 32.
__global__ void naive(const float *a, float *b)
{
    int x = blockIdx.x * TILE + threadIdx.x;
    int y = blockIdx.y * TILE + threadIdx.y;
    b[x * N + y] = a[y * N + x];
}

// Both are coalesced. Without padding, a column of the tile lies in one bank.
template <int PADDING>
__global__ void tiled(const float *a, float *b)
{
    __shared__ float tile[TILE][TILE + PADDING];
    int tx = threadIdx.x, ty = threadIdx.y;
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    tile[ty][tx] = a[(top + ty) * N + left + tx];
    __syncthreads();
    b[(left + ty) * N + top + tx] = tile[tx][ty];
}

float a[N][N], b[N][N];

// Checks the result, and clears it for the next kernel.
bool transposed(float *d_b)
{
    cudaMemcpy(b, d_b, sizeof b, cudaMemcpyDeviceToHost);
    cudaMemset(d_b, 0, sizeof b);
    for (int y = 0; y < N; y++)
        for (int x = 0; x < N; x++)
            if (b[x][y] != a[y][x])
                return false;
    return true;
}

int main()
{
    for (int y = 0; y < N; y++)
        for (int x = 0; x < N; x++)
            a[y][x] = y * N + x;

    float *d_a, *d_b;
    cudaMalloc(&d_a, sizeof a);
    cudaMalloc(&d_b, sizeof b);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);

    dim3 blocks(N / TILE, N / TILE), threads(TILE, TILE);
    naive<<<blocks, threads>>>(d_a, d_b);
    bool correct = transposed(d_b);
    tiled<0><<<blocks, threads>>>(d_a, d_b);
    correct &= transposed(d_b);
    tiled<1><<<blocks, threads>>>(d_a, d_b);
    correct &= transposed(d_b);
    printf("correct: %s\n", correct ? "True" : "False");

    cudaFree(d_a);
    cudaFree(d_b);
    return 0;
}
