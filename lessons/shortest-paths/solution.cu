// Two legs of a journey.
#include <math.h>
#include <stdio.h>

#define TILE 32
#define EACH 4 // Rows for each thread.

__global__ void relax(const float *cost, float *best, int n)
{
    __shared__ float outward[TILE][TILE];
    __shared__ float onward[TILE][TILE];
    float least[EACH];
    int x = threadIdx.x, y = threadIdx.y * EACH;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    for (int r = 0; r < EACH; r++)
        least[r] = INFINITY;
    for (int start = 0; start < n; start += TILE) {
        for (int r = 0; r < EACH; r++) {
            outward[y + r][x] = row + r < n && start + x < n ? cost[(row + r) * n + start + x] : INFINITY;
            onward[y + r][x] = start + y + r < n && col < n ? cost[(start + y + r) * n + col] : INFINITY;
        }
        __syncthreads();
        for (int k = 0; k < TILE; k++) {
            float second = onward[k][x];
            for (int r = 0; r < EACH; r++)
                least[r] = fminf(least[r], outward[y + r][k] + second);
        }
        __syncthreads();
    }
    for (int r = 0; r < EACH; r++)
        if (row + r < n && col < n)
            best[(row + r) * n + col] = least[r];
}

void solve(const float *cost, float *best, int n)
{
    int tiles = (n + TILE - 1) / TILE;
    relax<<<dim3(tiles, tiles), dim3(TILE, TILE / EACH)>>>(cost, best, n);
}

int main()
{
    float cost[9] = {81, 9, 18, 24, 18, 80, 87, 58, 4}, *d_cost;
    float best[9], *d_best;
    cudaMalloc(&d_cost, sizeof cost);
    cudaMemcpy(d_cost, cost, sizeof cost, cudaMemcpyHostToDevice);
    cudaMalloc(&d_best, sizeof best);
    solve(d_cost, d_best, 3);
    cudaMemcpy(best, d_best, sizeof best, cudaMemcpyDeviceToHost);
    printf("expected: 33 27 22 42 33 42 82 62 8\nbest:    ");
    for (float value : best)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_cost);
    cudaFree(d_best);
    return 0;
}
