// A machine-learning course's style: softmax by thread, by block with shuffles, and in one pass; then GELU.
#include <cfloat>
#include <cstdio>
__global__ void init_kernel(float *x) { int i = blockIdx.x * blockDim.x + threadIdx.x; x[i] = (i * 37 % 101) / 50.f; }
__global__ void softmax_kernel1(float *out, const float *inp, int N, int C) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    float maxval = -FLT_MAX, sum = 0.f;
    for (int j = 0; j < C; j++) maxval = fmaxf(maxval, inp[i * C + j]);
    for (int j = 0; j < C; j++) sum += out[i * C + j] = expf(inp[i * C + j] - maxval);
    for (int j = 0; j < C; j++) out[i * C + j] /= sum;
}
__global__ void softmax_kernel2(float *out, const float *inp, int N, int C) {
    const float *x = inp + (blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32) * C;
    float maxval = -FLT_MAX, sum = 0.f;
    for (int j = threadIdx.x % 32; j < C; j += 32) {
        float bigger = fmaxf(maxval, x[j]);
        sum = sum * expf(maxval - bigger) + expf(x[j] - bigger), maxval = bigger;
    }
    for (int offset = 16; offset > 0; offset >>= 1) {
        float m = __shfl_xor_sync(0xffffffff, maxval, offset), s = __shfl_xor_sync(0xffffffff, sum, offset), bigger = fmaxf(m, maxval);
        sum = sum * expf(maxval - bigger) + s * expf(m - bigger), maxval = bigger;
    }
    for (int j = threadIdx.x % 32; j < C; j += 32) out[x - inp + j] = expf(x[j] - maxval) / sum;
}
__global__ void gelu_kernel(float *out, const float *inp, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) { float x = inp[i]; out[i] = 0.5f * x * (1.0f + tanhf(sqrtf(2.0f / 3.14159265f) * (x + 0.044715f * x * x * x))); }
}
int main() {
    int N = 4096, C = 768;
    float *inp, *out, y;
    cudaMalloc(&inp, N * C * 4), cudaMalloc(&out, N * C * 4);
    init_kernel<<<N * C / 512, 512>>>(inp);
    for (int k = 0; k < 3; k++) {
        if (k == 0) softmax_kernel1<<<N / 64, 64>>>(out, inp, N, C);
        if (k == 1) softmax_kernel2<<<N / 4, 128>>>(out, inp, N, C);
        if (k == 2) gelu_kernel<<<N * C / 128, 128>>>(out, inp, N * C);
        cudaMemcpy(&y, out + 1001, 4, cudaMemcpyDeviceToHost), printf("%.3e\n", y);
    }
    cudaFree(inp), cudaFree(out);
}
