// Cross-entropy loss: right, and slow.
#include <math.h>
#include <stdio.h>

__global__ void score(const float *scores, const int *labels, float *loss, int rows, int cols)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows) {
        float top = -INFINITY, total = 0.0f;
        for (int col = 0; col < cols; col++)
            top = fmaxf(top, scores[row * cols + col]);
        for (int col = 0; col < cols; col++)
            total += expf(scores[row * cols + col] - top);
        loss[row] = top + logf(total) - scores[row * cols + labels[row]];
    }
}

void solve(const float *scores, const int *labels, float *loss, int rows, int cols)
{
    score<<<(rows + 255) / 256, 256>>>(scores, labels, loss, rows, cols);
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
