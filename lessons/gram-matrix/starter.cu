// A tall, thin product.
#include <stdio.h>

void solve(const float *x, float *gram, int n, int cols)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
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
