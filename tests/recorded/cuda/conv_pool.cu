// A convolution layer with ReLU, followed by 2x2 max pooling.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

__global__ void convolve(const float* in, const float* w, float* out, int channels, int side)
{
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y, map = blockIdx.z;
    float sum = 0;
    for (int c = 0; c < channels; c++)
        for (int p = 0; p < 3; p++)
            for (int q = 0; q < 3; q++) sum += in[(c * (side + 2) + y + p) * (side + 2) + x + q] * w[(map * channels + c) * 9 + p * 3 + q];
    out[(map * side + y) * side + x] = fmaxf(sum, 0);
}

__global__ void pool(const float* in, float* out, int side)
{
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y, map = blockIdx.z;
    const float* p = in + (map * side + 2 * y) * side + 2 * x;
    out[(map * side / 2 + y) * side / 2 + x] = fmaxf(fmaxf(p[0], p[1]), fmaxf(p[side], p[side + 1]));
}

int main()
{
    const int side = 160, channels = 6, maps = 24, inputs = channels * (side + 2) * (side + 2), weights = maps * channels * 9;
    float *h = (float*)malloc(inputs * sizeof(float)), *in, *w, *mid, *out;
    for (int i = 0; i < inputs; i++) h[i] = (i * 7 % 23 - 11) * 0.125f;
    cudaMalloc(&in, inputs * sizeof(float)); cudaMalloc(&w, weights * sizeof(float));
    cudaMalloc(&mid, maps * side * side * sizeof(float)); cudaMalloc(&out, maps * side * side / 4 * sizeof(float));
    cudaMemcpy(in, h, inputs * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(w, h + 5, weights * sizeof(float), cudaMemcpyHostToDevice);
    for (int rep = 0; rep < 3; rep++) {
        convolve<<<dim3(side / 16, side / 16, maps), dim3(16, 16)>>>(in, w, mid, channels, side);
        pool<<<dim3(side / 32, side / 32, maps), dim3(16, 16)>>>(mid, out, side);
    }
    cudaMemcpy(h, out, maps * side * side / 4 * sizeof(float), cudaMemcpyDeviceToHost);
    double sum = 0;
    for (int i = 0; i < maps * side * side / 4; i++) sum += h[i];
    printf("%.2f\n", sum);
    cudaFree(in); cudaFree(w); cudaFree(mid); cudaFree(out); free(h);
}
