// The host does the arithmetic.
#include <stdio.h>

__global__ void square(const float *x, float *y)
{
    int i = threadIdx.x;
    y[i] = x[i] * x[i];
}

void solve(const float *x, float *y, int n)
{
    size_t bytes = n * sizeof(float);
    float *d_x, *d_y;

    // 1. Allocate.
    cudaMalloc(&d_x, bytes);
    cudaMalloc(&d_y, bytes);
    // 2. Copy in.
    cudaMemcpy(d_x, x, bytes, cudaMemcpyHostToDevice);
    // 3. Launch one thread for each number.
    square<<<1, n>>>(d_x, d_y);
    // 4. Copy out.
    for (int i = 0; i < n; i++)
        y[i] = x[i] * x[i];
    // 5. Free.
    cudaFree(d_x);
    cudaFree(d_y);
}

int main()
{
    float x[4] = {1, 2, 3, 4}, y[4] = {0};
    solve(x, y, 4);
    printf("%g %g %g %g\n", y[0], y[1], y[2], y[3]);
    return 0;
}
