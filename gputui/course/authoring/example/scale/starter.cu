#include <stdio.h>

__global__ void scale(const float *x, float *y, float factor, int n)
{
    // TODO: scale this thread's element, if it has one.
}

int main()
{
    const int n = 1000;
    float *x, *y;
    cudaMallocManaged(&x, n * sizeof(float));
    cudaMallocManaged(&y, n * sizeof(float));
    for (int i = 0; i < n; i++) {
        x[i] = i;
        y[i] = 0;
    }
    scale<<<(n + 255) / 256, 256>>>(x, y, 2, n);
    cudaDeviceSynchronize();
    printf("y ends with %g\n", y[n - 1]);
    cudaFree(x);
    cudaFree(y);
    return 0;
}
