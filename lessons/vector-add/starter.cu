// Adds two arrays, with one thread for each element.
#include <stdio.h>

__global__ void add(const float *a, const float *b, float *c, int n)
{
    // TODO: find this thread's number, and add that one pair of elements.
}

int main()
{
    const int n = 256;
    float a[n], b[n], c[n];
    for (int i = 0; i < n; i++) {
        a[i] = i;
        b[i] = 10 * i;
    }

    float *d_a, *d_b, *d_c;
    cudaMalloc(&d_a, sizeof a);
    cudaMalloc(&d_b, sizeof b);
    cudaMalloc(&d_c, sizeof c);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, b, sizeof b, cudaMemcpyHostToDevice);
    cudaMemset(d_c, 0, sizeof c);

    add<<<1, n>>>(d_a, d_b, d_c, n);

    cudaMemcpy(c, d_c, sizeof c, cudaMemcpyDeviceToHost);
    printf("c starts with %g %g %g %g\n", c[0], c[1], c[2], c[3]);
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_c);
    return 0;
}
