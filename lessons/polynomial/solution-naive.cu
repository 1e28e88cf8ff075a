// A polynomial: right, and slow.
#include <math.h>
#include <stdio.h>

__global__ void evaluate(const float *x, const float *c, float *y, int n, int terms)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float point = x[i], total = 0.0f;
        for (int k = 0; k < terms; k++)
            total += c[k] * powf(point, (float)k);
        y[i] = total;
    }
}

void solve(const float *x, const float *c, float *y, int n, int terms)
{
    evaluate<<<(n + 255) / 256, 256>>>(x, c, y, n, terms);
}

int main()
{
    float x[4] = {-0.8, -0.5, 0.6, 0.2}, *d_x;
    float c[3] = {-0.8, -0.1, 0}, *d_c;
    float y[4], *d_y;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMalloc(&d_c, sizeof c);
    cudaMemcpy(d_c, c, sizeof c, cudaMemcpyHostToDevice);
    cudaMalloc(&d_y, sizeof y);
    solve(d_x, d_c, d_y, 4, 3);
    cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
    printf("expected: -0.72 -0.75 -0.86 -0.82\ny:       ");
    for (float value : y)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_x);
    cudaFree(d_c);
    cudaFree(d_y);
    return 0;
}
