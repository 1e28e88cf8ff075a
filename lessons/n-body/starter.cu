// The pull of the stars.
#include <stdio.h>

void solve(const float *place, float *pull, int n)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    float place[9] = {-0.8, -0.5, 0.6, 0.2, -0.8, -0.1, 0, -0.7, 0.5}, *d_place;
    float pull[9], *d_pull;
    cudaMalloc(&d_place, sizeof place);
    cudaMemcpy(d_place, place, sizeof place, cudaMemcpyHostToDevice);
    cudaMalloc(&d_pull, sizeof pull);
    solve(d_place, d_pull, 3);
    cudaMemcpy(pull, d_pull, sizeof pull, cudaMemcpyDeviceToHost);
    printf("expected: 0.548 0.0471 -0.596 -0.584 0.624 -0.0398 -0.207 0.564 -0.357\npull:    ");
    for (float value : pull)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_place);
    cudaFree(d_pull);
    return 0;
}
