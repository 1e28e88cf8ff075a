// Double an array, with more than one block.
#include <stdio.h>

__global__ void twice(const float *x, float *y)
{
    int i = threadIdx.x;  // TODO: the thread's place in the whole grid.
    y[i] = 2 * x[i];
}

int main()
{
    float x[12], y[12], *d_x, *d_y;
    for (int i = 0; i < 12; i++)
        x[i] = i + 1;
    cudaMalloc(&d_x, sizeof x);
    cudaMalloc(&d_y, sizeof y);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMemset(d_y, 0, sizeof y);

    twice<<<3, 4>>>(d_x, d_y);

    cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 12; i++)
        printf("%g ", y[i]);
    printf("\n");
    cudaFree(d_x);
    cudaFree(d_y);
    return 0;
}
