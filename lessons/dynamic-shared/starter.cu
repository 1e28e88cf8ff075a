// Shuffle the columns of a table, in place. A row may have up to 12,000 of them.
#include <stdio.h>

#define THREADS 128
#define LONGEST 12000

__global__ void reorder(float *table, const int *order, int rows, int cols)
{
    __shared__ float buffer[LONGEST];  // TODO: size it at the launch.
    int row = blockIdx.x;
    for (int col = threadIdx.x; col < cols; col += THREADS)
        buffer[col] = table[row * cols + col];
    __syncthreads();
    for (int col = threadIdx.x; col < cols; col += THREADS)
        table[row * cols + col] = buffer[order[col]];
}

void solve(float *table, const int *order, int rows, int cols)
{
    reorder<<<rows, THREADS>>>(table, order, rows, cols);
}

int main()
{
    const int rows = 8192, cols = 256;
    static float table[rows * cols];
    for (int i = 0; i < rows * cols; i++)
        table[i] = i % 256;
    static int order[cols];
    for (int i = 0; i < cols; i++)
        order[i] = (i * 5 + 1) % cols;

    float *d_table;
    cudaMalloc(&d_table, sizeof table);
    cudaMemcpy(d_table, table, sizeof table, cudaMemcpyHostToDevice);
    int *d_order;
    cudaMalloc(&d_order, sizeof order);
    cudaMemcpy(d_order, order, sizeof order, cudaMemcpyHostToDevice);
    solve(d_table, d_order, rows, cols);
    cudaMemcpy(table, d_table, sizeof table, cudaMemcpyDeviceToHost);
    printf("table: %g %g ... %g\n", table[0], table[1], table[rows * cols - 1]);
    cudaFree(d_table);
    cudaFree(d_order);
    return 0;
}
