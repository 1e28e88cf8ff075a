// Fused attention.
#include <stdio.h>

void solve(const float *q, const float *k, const float *v, float *o, int n, int d)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    float q[6] = {-0.8, -0.5, 0.6, 0.2, -0.8, -0.1}, *d_q;
    float k[6] = {0, -0.7, 0.5, -0.8, -0.2, 0}, *d_k;
    float v[6] = {-0.1, 0.2, 0.5, 0.9, -0.4, 0.3}, *d_v;
    float o[6], *d_o;
    cudaMalloc(&d_q, sizeof q);
    cudaMemcpy(d_q, q, sizeof q, cudaMemcpyHostToDevice);
    cudaMalloc(&d_k, sizeof k);
    cudaMemcpy(d_k, k, sizeof k, cudaMemcpyHostToDevice);
    cudaMalloc(&d_v, sizeof v);
    cudaMemcpy(d_v, v, sizeof v, cudaMemcpyHostToDevice);
    cudaMalloc(&d_o, sizeof o);
    solve(d_q, d_k, d_v, d_o, 3, 2);
    cudaMemcpy(o, d_o, sizeof o, cudaMemcpyDeviceToHost);
    printf("expected: -0.031 0.428 0.0459 0.508 -0.0719 0.411\no:       ");
    for (float value : o)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_q);
    cudaFree(d_k);
    cudaFree(d_v);
    cudaFree(d_o);
    return 0;
}
