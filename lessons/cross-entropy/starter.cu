// Cross-entropy loss.
#include <stdio.h>

void solve(const float *scores, const int *labels, float *loss, int rows, int cols)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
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
