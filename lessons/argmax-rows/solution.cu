// The best of each row.
#include <math.h>
#include <stdio.h>

#define ALL_LANES 0xffffffffu
#define WARPS 8

__global__ void choose(const float *scores, int *best, int rows, int cols)
{
    int row = blockIdx.x * WARPS + threadIdx.y;
    if (row < rows) {
        float top = -INFINITY;
        int where = cols;
        for (int col = threadIdx.x; col < cols; col += 32) {
            if (scores[row * cols + col] > top) {
                top = scores[row * cols + col];
                where = col;
            }
        }
        for (int gap = 16; gap >= 1; gap /= 2) {
            float other = __shfl_xor_sync(ALL_LANES, top, gap);
            int there = __shfl_xor_sync(ALL_LANES, where, gap);
            if (other > top || (other == top && there < where)) {
                top = other;
                where = there;
            }
        }
        if (threadIdx.x == 0)
            best[row] = where;
    }
}

void solve(const float *scores, int *best, int rows, int cols)
{
    choose<<<(rows + WARPS - 1) / WARPS, dim3(32, WARPS)>>>(scores, best, rows, cols);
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
