// The best of each row.
#include <stdio.h>

void solve(const float *scores, int *best, int rows, int cols)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    float scores[12] = {-10, -46, -42, -39, -41, -10, -7, -21, -49, -46, -34, -29}, *d_scores;
    int best[3], *d_best;
    cudaMalloc(&d_scores, sizeof scores);
    cudaMemcpy(d_scores, scores, sizeof scores, cudaMemcpyHostToDevice);
    cudaMalloc(&d_best, sizeof best);
    solve(d_scores, d_best, 3, 4);
    cudaMemcpy(best, d_best, sizeof best, cudaMemcpyDeviceToHost);
    printf("expected: 0 2 3\nbest:    ");
    for (int value : best)
        printf(" %d", value);
    printf("\n");
    cudaFree(d_scores);
    cudaFree(d_best);
    return 0;
}
