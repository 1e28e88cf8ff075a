// Bias, swish and residual: right, and slow.
#include <math.h>
#include <stdio.h>

__global__ void add_bias(const float *x, const float *bias, float *y, int rows, int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < cols)
        y[row * cols + col] = x[row * cols + col] + bias[col];
}

__global__ void swish(float *y, int rows, int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < cols)
        y[row * cols + col] = y[row * cols + col] / (1.0f + expf(-y[row * cols + col]));
}

__global__ void add_input(const float *x, float *y, int rows, int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < cols)
        y[row * cols + col] += x[row * cols + col];
}

void solve(const float *x, const float *bias, float *y, int rows, int cols)
{
    dim3 grid((cols + 255) / 256, rows);
    add_bias<<<grid, 256>>>(x, bias, y, rows, cols);
    swish<<<grid, 256>>>(y, rows, cols);
    add_input<<<grid, 256>>>(x, y, rows, cols);
}

int main()
{
    float x[6] = {-0.8, -0.5, 0.6, 0.2, -0.8, -0.1}, *d_x;
    float bias[3] = {0, -0.7, 0.5}, *d_bias;
    float y[6], *d_y;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMalloc(&d_bias, sizeof bias);
    cudaMemcpy(d_bias, bias, sizeof bias, cudaMemcpyHostToDevice);
    cudaMalloc(&d_y, sizeof y);
    solve(d_x, d_bias, d_y, 2, 3);
    cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
    printf("expected: -1.05 -0.778 1.43 0.31 -1.07 0.139\ny:       ");
    for (float value : y)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_x);
    cudaFree(d_bias);
    cudaFree(d_y);
    return 0;
}
