// A tall, thin product: right, and slow.
#include <stdio.h>

__global__ void accumulate(const float *x, float *gram, int n, int cols)
{
    int i = threadIdx.y, j = threadIdx.x;
    float total = 0.0f;
    for (int row = 0; row < n; row++)
        total += x[row * cols + i] * x[row * cols + j];
    gram[i * cols + j] = total;
}

void solve(const float *x, float *gram, int n, int cols)
{
    accumulate<<<1, dim3(cols, cols)>>>(x, gram, n, cols);
}

int main()
{
    float x[8] = {2, -2, -2, -1, -2, 2, 2, 0}, *d_x;
    float gram[4] = {0}, *d_gram;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMalloc(&d_gram, sizeof gram);
    cudaMemcpy(d_gram, gram, sizeof gram, cudaMemcpyHostToDevice);
    solve(d_x, d_gram, 4, 2);
    cudaMemcpy(gram, d_gram, sizeof gram, cudaMemcpyDeviceToHost);
    printf("expected: 16 -6 -6 9\ngram:    ");
    for (float value : gram)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_x);
    cudaFree(d_gram);
    return 0;
}
