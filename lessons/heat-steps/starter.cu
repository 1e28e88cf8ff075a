// Heat, sixteen steps on.
#include <stdio.h>

void solve(const float *before, float *later, int n)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    float before[16] = {8.6, 23.7, 80.1, 58.2, 9.4, 43.3, 47.9, 16, 73.5, 11.4, 39.1, 51.7, 43.1, 58.7, 73.8, 95.6},
          *d_before;
    float later[16], *d_later;
    cudaMalloc(&d_before, sizeof before);
    cudaMemcpy(d_before, before, sizeof before, cudaMemcpyHostToDevice);
    cudaMalloc(&d_later, sizeof later);
    solve(d_before, d_later, 16);
    cudaMemcpy(later, d_later, sizeof later, cudaMemcpyDeviceToHost);
    printf("expected: 50.8 48.6 46.3 44.1 42.2 40.8 40.1 40 40.7 42.2 44.5 47.2 49.9 51.9 52.7 52.3\nlater:   ");
    for (float value : later)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_before);
    cudaFree(d_later);
    return 0;
}
