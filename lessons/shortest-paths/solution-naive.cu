// Two legs of a journey: right, and slow.
#include <math.h>
#include <stdio.h>

__global__ void relax(const float *cost, float *best, int n)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && col < n) {
        best[row * n + col] = INFINITY;
        for (int k = 0; k < n; k++)
            best[row * n + col] = fminf(best[row * n + col], cost[row * n + k] + cost[k * n + col]);
    }
}

void solve(const float *cost, float *best, int n)
{
    relax<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(cost, best, n);
}

int main()
{
    float cost[9] = {81, 9, 18, 24, 18, 80, 87, 58, 4}, *d_cost;
    float best[9], *d_best;
    cudaMalloc(&d_cost, sizeof cost);
    cudaMemcpy(d_cost, cost, sizeof cost, cudaMemcpyHostToDevice);
    cudaMalloc(&d_best, sizeof best);
    solve(d_cost, d_best, 3);
    cudaMemcpy(best, d_best, sizeof best, cudaMemcpyDeviceToHost);
    printf("expected: 33 27 22 42 33 42 82 62 8\nbest:    ");
    for (float value : best)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_cost);
    cudaFree(d_best);
    return 0;
}
