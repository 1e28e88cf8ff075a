// The grid is full, but one block in eight does everything.
#include <stdio.h>

#define N 2097152
#define SMS 132
#define BLOCKS (SMS * 8)
#define THREADS 256

__global__ void square(const float *a, float *squares, int n)
{
    int threads = SMS * blockDim.x;
    if (blockIdx.x >= SMS)
        return;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads)
        squares[i] = a[i] * a[i];
}

void solve(const float *a, float *squares, int n)
{
    square<<<BLOCKS, THREADS>>>(a, squares, n);
}

int main()
{
    static float values[N];
    for (int i = 0; i < N; i++)
        values[i] = 3.0f;

    float *d_a, *d_squares;
    cudaMalloc(&d_a, sizeof values);
    cudaMalloc(&d_squares, sizeof values);
    cudaMemcpy(d_a, values, sizeof values, cudaMemcpyHostToDevice);
    solve(d_a, d_squares, N);
    cudaMemcpy(values, d_squares, sizeof values, cudaMemcpyDeviceToHost);
    printf("Last square: %.1f\n", values[N - 1]);
    cudaFree(d_a);
    cudaFree(d_squares);
    return 0;
}
