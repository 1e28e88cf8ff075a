// A fading memory.
#include <stdio.h>

#define ALL_LANES 0xffffffffu
#define WARPS 8

__global__ void recur(const float *x, float *y, float fade, int rows, int cols)
{
    int row = blockIdx.x * WARPS + threadIdx.y;
    if (row < rows) {
        float carried = 0.0f;
        for (int first = 0; first < cols; first += 32) {
            int col = first + threadIdx.x;
            float value = col < cols ? x[row * cols + col] : 0.0f, reach = fade;
            if (threadIdx.x == 0)
                value += fade * carried;
            for (int gap = 1; gap <= 16; gap *= 2) {
                float below = __shfl_up_sync(ALL_LANES, value, gap);
                if (threadIdx.x >= gap)
                    value += reach * below;
                reach *= reach;
            }
            if (col < cols)
                y[row * cols + col] = value;
            carried = __shfl_sync(ALL_LANES, value, 31);
        }
    }
}

void solve(const float *x, float *y, float fade, int rows, int cols)
{
    recur<<<(rows + WARPS - 1) / WARPS, dim3(32, WARPS)>>>(x, y, fade, rows, cols);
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
