// Fused attention: right, and slow.
#include <math.h>
#include <stdio.h>

__global__ void score(const float *q, const float *k, float *weights, int n, int d)
{
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    int i = blockIdx.y * blockDim.y + threadIdx.y;
    if (j < n) {
        float total = 0.0f;
        for (int c = 0; c < d; c++)
            total += q[i * d + c] * k[j * d + c];
        weights[i * n + j] = total;
    }
}

__global__ void softmax(float *weights, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float top = -INFINITY, total = 0.0f;
        for (int j = 0; j < n; j++)
            top = fmaxf(top, weights[i * n + j]);
        for (int j = 0; j < n; j++)
            total += expf(weights[i * n + j] - top);
        for (int j = 0; j < n; j++)
            weights[i * n + j] = expf(weights[i * n + j] - top) / total;
    }
}

__global__ void mix(const float *weights, const float *v, float *o, int n, int d)
{
    int i = blockIdx.x, c = threadIdx.x;
    float total = 0.0f;
    for (int j = 0; j < n; j++)
        total += weights[i * n + j] * v[j * d + c];
    o[i * d + c] = total;
}

void solve(const float *q, const float *k, const float *v, float *o, int n, int d)
{
    float *weights;
    cudaMalloc(&weights, n * n * sizeof(float));
    score<<<dim3((n + 255) / 256, n), 256>>>(q, k, weights, n, d);
    softmax<<<(n + 31) / 32, 32>>>(weights, n);
    mix<<<n, d>>>(weights, v, o, n, d);
    cudaFree(weights);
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
