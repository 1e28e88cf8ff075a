// Layer normalisation: right, and slow.
#include <math.h>
#include <stdio.h>

__global__ void normalise(const float *x, float *y, int rows, int cols)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows) {
        float total = 0.0f, squares = 0.0f;
        for (int col = 0; col < cols; col++)
            total += x[row * cols + col];
        float mean = total / (float)cols;
        for (int col = 0; col < cols; col++)
            squares += (x[row * cols + col] - mean) * (x[row * cols + col] - mean);
        float scale = 1.0f / sqrtf(squares / (float)cols + 0.001f);
        for (int col = 0; col < cols; col++)
            y[row * cols + col] = (x[row * cols + col] - mean) * scale;
    }
}

void solve(const float *x, float *y, int rows, int cols)
{
    normalise<<<(rows + 255) / 256, 256>>>(x, y, rows, cols);
}

int main()
{
    float x[6] = {2.2, 2.5, 3.6, 2.2, 1.2, 1.9}, *d_x;
    float y[6], *d_y;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMalloc(&d_y, sizeof y);
    solve(d_x, d_y, 2, 3);
    cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
    printf("expected: -0.94 -0.442 1.38 1.03 -1.35 0.317\ny:       ");
    for (float value : y)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_x);
    cudaFree(d_y);
    return 0;
}
