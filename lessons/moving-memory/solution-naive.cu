// A fading memory: right, and slow.
#include <stdio.h>

__global__ void recur(const float *x, float *y, float fade, int rows, int cols)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows) {
        float carried = 0.0f;
        for (int col = 0; col < cols; col++) {
            carried = x[row * cols + col] + fade * carried;
            y[row * cols + col] = carried;
        }
    }
}

void solve(const float *x, float *y, float fade, int rows, int cols)
{
    recur<<<(rows + 255) / 256, 256>>>(x, y, fade, rows, cols);
}

int main()
{
    float x[8] = {-0.8, -0.5, 0.6, 0.2, -0.8, -0.1, 0, -0.7}, *d_x;
    float y[8], *d_y;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMalloc(&d_y, sizeof y);
    solve(d_x, d_y, 0.8, 2, 4);
    cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
    printf("expected: -0.8 -1.14 -0.312 -0.0496 -0.8 -0.74 -0.592 -1.17\ny:       ");
    for (float value : y)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_x);
    cudaFree(d_y);
    return 0;
}
