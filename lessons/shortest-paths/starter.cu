// Two legs of a journey.
#include <stdio.h>

void solve(const float *cost, float *best, int n)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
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
