// Many small products.
#include <stdio.h>

#define MOST 16

__global__ void multiply(const float *a, const float *b, float *c, int count, int side)
{
    __shared__ float left[MOST][MOST];
    __shared__ float right[MOST][MOST];
    int m = blockIdx.x, row = threadIdx.y, col = threadIdx.x;
    int inside = row < side && col < side;
    left[row][col] = inside ? a[(m * side + row) * side + col] : 0.0f;
    right[row][col] = inside ? b[(m * side + row) * side + col] : 0.0f;
    __syncthreads();
    float total = 0.0f;
    for (int k = 0; k < MOST; k++)
        total += left[row][k] * right[k][col];
    if (inside)
        c[(m * side + row) * side + col] = total;
}

void solve(const float *a, const float *b, float *c, int count, int side)
{
    multiply<<<count, dim3(MOST, MOST)>>>(a, b, c, count, side);
}

int main()
{
    float a[8] = {2, -3, -2, -2, -2, 2, 3, 1}, *d_a;
    float b[8] = {-3, -3, -1, 0, 1, 0, -2, -2}, *d_b;
    float c[8], *d_c;
    cudaMalloc(&d_a, sizeof a);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    cudaMalloc(&d_b, sizeof b);
    cudaMemcpy(d_b, b, sizeof b, cudaMemcpyHostToDevice);
    cudaMalloc(&d_c, sizeof c);
    solve(d_a, d_b, d_c, 2, 2);
    cudaMemcpy(c, d_c, sizeof c, cudaMemcpyDeviceToHost);
    printf("expected: -3 -6 8 6 -6 -4 1 -2\nc:       ");
    for (float value : c)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_c);
    return 0;
}
