// One thread does everything.
#include <stdio.h>

#define N 262144

__global__ void saxpy(float a, const float *x, float *y, int n)
{
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    if (first == 0)
        for (int i = 0; i < n; i++)
            y[i] = a * x[i] + y[i];
}

int main()
{
    static float values[N];
    for (int i = 0; i < N; i++)
        values[i] = 1.0f;

    float *d_x, *d_y;
    cudaMalloc(&d_x, sizeof values);
    cudaMalloc(&d_y, sizeof values);
    cudaMemcpy(d_x, values, sizeof values, cudaMemcpyHostToDevice);
    cudaMemcpy(d_y, values, sizeof values, cudaMemcpyHostToDevice);
    saxpy<<<32, 256>>>(2.0f, d_x, d_y, N);
    cudaMemcpy(values, d_y, sizeof values, cudaMemcpyDeviceToHost);

    int right = 0;
    for (int i = 0; i < N; i++)
        right += values[i] == 3.0f;
    printf("%d of %d are right\n", right, N);
    cudaFree(d_x);
    cudaFree(d_y);
    return 0;
}
