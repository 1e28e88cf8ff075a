// Cross-entropy loss.
#include <math.h>
#include <stdio.h>

#define ALL_LANES 0xffffffffu
#define WARPS 4

__device__ float warp_sum(float value)
{
    for (int gap = 16; gap >= 1; gap /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, gap);
    return value;
}

__device__ float warp_max(float value)
{
    for (int gap = 16; gap >= 1; gap /= 2)
        value = fmaxf(value, __shfl_xor_sync(ALL_LANES, value, gap));
    return value;
}

__global__ void score(const float *scores, const int *labels, float *loss, int rows, int cols)
{
    int row = blockIdx.x * WARPS + threadIdx.y;
    if (row < rows) {
        float top = -INFINITY, total = 0.0f;
        for (int col = threadIdx.x; col < cols; col += 32)
            top = fmaxf(top, scores[row * cols + col]);
        top = warp_max(top);
        for (int col = threadIdx.x; col < cols; col += 32)
            total += expf(scores[row * cols + col] - top);
        total = warp_sum(total);
        if (threadIdx.x == 0)
            loss[row] = top + logf(total) - scores[row * cols + labels[row]];
    }
}

void solve(const float *scores, const int *labels, float *loss, int rows, int cols)
{
    score<<<(rows + WARPS - 1) / WARPS, dim3(32, WARPS)>>>(scores, labels, loss, rows, cols);
}

int main()
{
    float scores[9] = {-102, -102, -98.2, -99.5, -102, -100, -0.1, -2, 1.4}, *d_scores;
    int labels[3] = {1, 2, 1}, *d_labels;
    float loss[3], *d_loss;
    cudaMalloc(&d_scores, sizeof scores);
    cudaMemcpy(d_scores, scores, sizeof scores, cudaMemcpyHostToDevice);
    cudaMalloc(&d_labels, sizeof labels);
    cudaMemcpy(d_labels, labels, sizeof labels, cudaMemcpyHostToDevice);
    cudaMalloc(&d_loss, sizeof loss);
    solve(d_scores, d_labels, d_loss, 3, 3);
    cudaMemcpy(loss, d_loss, sizeof loss, cudaMemcpyDeviceToHost);
    printf("expected: 3.45 1.28 3.63\nloss:    ");
    for (float value : loss)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_scores);
    cudaFree(d_labels);
    cudaFree(d_loss);
    return 0;
}
