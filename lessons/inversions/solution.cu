// Count the inversions.
#include <math.h>
#include <stdio.h>

#define ALL_LANES 0xffffffffu
#define TILE 128

__device__ int warp_sum(int value)
{
    for (int gap = 16; gap >= 1; gap /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, gap);
    return value;
}

__global__ void count(const float *x, int *total, int n)
{
    if (blockIdx.y < blockIdx.x)  // Every j of this tile comes before every i.
        return;
    __shared__ float tile[TILE];
    int first = blockIdx.y * TILE;
    tile[threadIdx.x] = first + threadIdx.x < n ? x[first + threadIdx.x] : INFINITY;
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int found = 0;
    if (i < n) {
        float mine = x[i];
        for (int k = 0; k < TILE; k++)
            found += (first + k > i) & (mine > tile[k]);
    }
    found = warp_sum(found);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&total[0], found);
}

void solve(const float *x, int *total, int n)
{
    int tiles = (n + TILE - 1) / TILE;
    count<<<dim3(tiles, tiles), TILE>>>(x, total, n);
}

int main()
{
    float x[5] = {-0.8, -0.5, 0.6, 0.2, -0.8}, *d_x;
    int total[1] = {0}, *d_total;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMalloc(&d_total, sizeof total);
    cudaMemcpy(d_total, total, sizeof total, cudaMemcpyHostToDevice);
    solve(d_x, d_total, 5);
    cudaMemcpy(total, d_total, sizeof total, cudaMemcpyDeviceToHost);
    printf("expected: 4\ntotal:   ");
    for (int value : total)
        printf(" %d", value);
    printf("\n");
    cudaFree(d_x);
    cudaFree(d_total);
    return 0;
}
