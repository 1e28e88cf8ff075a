// Many small products: right, and slow.
#include <stdio.h>

__global__ void multiply(const float *a, const float *b, float *c, int count, int side)
{
    int m = blockIdx.x * blockDim.x + threadIdx.x;
    if (m < count) {
        for (int row = 0; row < side; row++) {
            for (int col = 0; col < side; col++) {
                float total = 0.0f;
                for (int k = 0; k < side; k++)
                    total += a[(m * side + row) * side + k] * b[(m * side + k) * side + col];
                c[(m * side + row) * side + col] = total;
            }
        }
    }
}

void solve(const float *a, const float *b, float *c, int count, int side)
{
    multiply<<<(count + 63) / 64, 64>>>(a, b, c, count, side);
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
