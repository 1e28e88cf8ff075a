// Multiply a sparse matrix, stored as compressed rows, by a vector.
#include <stdio.h>

__global__ void multiply(const int *starts, const int *columns, const float *values, const float *x, float *y, int rows)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;  // TODO: give each row a warp.
    if (row < rows) {
        float total = 0.0f;
        for (int k = starts[row]; k < starts[row + 1]; k++)
            total += values[k] * x[columns[k]];
        y[row] = total;
    }
}

void solve(const int *starts, const int *columns, const float *values, const float *x, float *y, int rows)
{
    multiply<<<rows, 1>>>(starts, columns, values, x, y, rows);
}

int main()
{
    const int rows = 8192, usual = 128;
    static int starts[rows + 1];
    for (int i = 0; i < rows + 1; i++)
        starts[i] = i * usual;
    static int columns[rows * usual];
    for (int i = 0; i < rows * usual; i++)
        columns[i] = i * 101 % rows;
    static float values[rows * usual];
    for (int i = 0; i < rows * usual; i++)
        values[i] = i % 3;
    static float x[rows];
    for (int i = 0; i < rows; i++)
        x[i] = i % 7;
    static float y[rows];

    int *d_starts;
    cudaMalloc(&d_starts, sizeof starts);
    cudaMemcpy(d_starts, starts, sizeof starts, cudaMemcpyHostToDevice);
    int *d_columns;
    cudaMalloc(&d_columns, sizeof columns);
    cudaMemcpy(d_columns, columns, sizeof columns, cudaMemcpyHostToDevice);
    float *d_values;
    cudaMalloc(&d_values, sizeof values);
    cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);
    float *d_x;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    float *d_y;
    cudaMalloc(&d_y, sizeof y);
    solve(d_starts, d_columns, d_values, d_x, d_y, rows);
    cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
    printf("y: %g %g ... %g\n", y[0], y[1], y[rows - 1]);
    cudaFree(d_starts);
    cudaFree(d_columns);
    cudaFree(d_values);
    cudaFree(d_x);
    cudaFree(d_y);
    return 0;
}
