// Rotate a picture.
#include <stdio.h>

#define TILE 32
#define PADDED (TILE + 1)

__global__ void rotate(const float *image, float *turned, int rows, int cols)
{
    __shared__ float tile[TILE][PADDED];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    for (int y = threadIdx.y; y < TILE; y += 8)
        if (top + y < rows && left + threadIdx.x < cols)
            tile[y][threadIdx.x] = image[(top + y) * cols + left + threadIdx.x];
    __syncthreads();
    for (int y = threadIdx.y; y < TILE; y += 8)
        if (top + threadIdx.x < rows && left + y < cols)
            turned[(left + y) * rows + rows - 1 - top - threadIdx.x] = tile[threadIdx.x][y];
}

void solve(const float *image, float *turned, int rows, int cols)
{
    rotate<<<dim3((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE), dim3(TILE, 8)>>>(image, turned, rows, cols);
}

int main()
{
    float image[6] = {81, 8, 17, 23, 18, 80}, *d_image;
    float turned[6], *d_turned;
    cudaMalloc(&d_image, sizeof image);
    cudaMemcpy(d_image, image, sizeof image, cudaMemcpyHostToDevice);
    cudaMalloc(&d_turned, sizeof turned);
    solve(d_image, d_turned, 2, 3);
    cudaMemcpy(turned, d_turned, sizeof turned, cudaMemcpyDeviceToHost);
    printf("expected: 23 81 18 8 80 17\nturned:  ");
    for (float value : turned)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_image);
    cudaFree(d_turned);
    return 0;
}
