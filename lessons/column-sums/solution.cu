// Column sums.
#include <stdio.h>

#define BAND 16 // Rows for each thread.

__global__ void add_rows(const int *a, int *sums, int rows, int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (col < cols) {
        int total = 0;
        for (int row = blockIdx.y * BAND; row < min((blockIdx.y + 1) * BAND, rows); row++)
            total += a[row * cols + col];
        atomicAdd(&sums[col], total);
    }
}

void solve(const int *a, int *sums, int rows, int cols)
{
    add_rows<<<dim3((cols + 255) / 256, (rows + BAND - 1) / BAND), 256>>>(a, sums, rows, cols);
}

int main()
{
    int a[12] = {8, 0, 1, 2, 1, 8, 8, 5, 0, 0, 3, 4}, *d_a;
    int sums[4] = {0}, *d_sums;
    cudaMalloc(&d_a, sizeof a);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    cudaMalloc(&d_sums, sizeof sums);
    cudaMemcpy(d_sums, sums, sizeof sums, cudaMemcpyHostToDevice);
    solve(d_a, d_sums, 3, 4);
    cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost);
    printf("expected: 9 8 12 11\nsums:    ");
    for (int value : sums)
        printf(" %d", value);
    printf("\n");
    cudaFree(d_a);
    cudaFree(d_sums);
    return 0;
}
