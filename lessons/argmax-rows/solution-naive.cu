// The best of each row: right, and slow.
#include <math.h>
#include <stdio.h>

__global__ void choose(const float *scores, int *best, int rows, int cols)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows) {
        float top = -INFINITY;
        int where = cols;
        for (int col = 0; col < cols; col++) {
            if (scores[row * cols + col] > top) {
                top = scores[row * cols + col];
                where = col;
            }
        }
        best[row] = where;
    }
}

void solve(const float *scores, int *best, int rows, int cols)
{
    choose<<<(rows + 255) / 256, 256>>>(scores, best, rows, cols);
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
