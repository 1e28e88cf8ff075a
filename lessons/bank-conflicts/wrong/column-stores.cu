// Transpose a matrix through a tile in shared memory.
#include <stdio.h>

#define TILE 32
#define WIDTH (TILE + 1)  // The spare column shifts each row by one bank.
#define STEP 8  // A block is TILE wide and STEP high, so a thread moves four elements.

__global__ void transpose(const float *a, float *t, int rows, int cols)
{
    __shared__ float tile[TILE][WIDTH];
    int x = threadIdx.x;
    int left = blockIdx.x * TILE;
    int top = blockIdx.y * TILE;

    for (int y = threadIdx.y; y < TILE; y += STEP)
        if (top + y < rows && left + x < cols)
            tile[y][x] = a[(top + y) * cols + left + x];

    __syncthreads();
    for (int y = threadIdx.y; y < TILE; y += STEP)
        if (top + y < rows && left + x < cols)
            t[(left + x) * rows + top + y] = tile[y][x];
}

void solve(const float *a, float *t, int rows, int cols)
{
    dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    transpose<<<grid, dim3(TILE, STEP)>>>(a, t, rows, cols);
}

int main(void)
{
    enum { N = 512 };
    static float a[N * N], t[N * N];
    for (int i = 0; i < N * N; i++)
        a[i] = i;

    float *d_a, *d_t;
    cudaMalloc(&d_a, sizeof a);
    cudaMalloc(&d_t, sizeof t);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    solve(d_a, d_t, N, N);
    cudaMemcpy(t, d_t, sizeof t, cudaMemcpyDeviceToHost);
    printf("t[0][1] = %g, a[1][0] = %g\n", t[1], a[N]);
    cudaFree(d_a);
    cudaFree(d_t);
    return 0;
}
