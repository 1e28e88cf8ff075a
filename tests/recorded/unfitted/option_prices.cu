// A finance sample's style: Black-Scholes prices with exact and with fast functions, and a binomial tree.
#include <cstdio>
#include <vector>
template <bool Fast> __device__ inline float cnd(float d) {
    float K = 1.0f / (1.0f + 0.2316419f * fabsf(d)), bell = Fast ? __expf(-0.5f * d * d) : expf(-0.5f * d * d);
    float tail = 0.39894228f * bell * K * (0.31938153f + K * (-0.35656378f + K * (1.7814779f + K * (-1.8212560f + K * 1.3302744f))));
    return d > 0 ? 1.0f - tail : tail;
}
template <bool Fast> __global__ void BlackScholes(float *call, const float *stock, float R, float V, int n, int years) {
    for (int opt = blockDim.x * blockIdx.x + threadIdx.x; opt < n; opt += blockDim.x * gridDim.x) {
        float S = stock[opt], X = 20.0f, total = 0;
        for (int T = 1; T <= years; T++) {
            float d1 = ((Fast ? __logf(S / X) : logf(S / X)) + (R + 0.5f * V * V) * T) / (V * sqrtf(T)), d2 = d1 - V * sqrtf(T);
            total += S * cnd<Fast>(d1) - X * expf(-R * T) * cnd<Fast>(d2);
        }
        call[opt] = total;
    }
}
__global__ void binomialOptions(float *call, const float *stock, float up) {
    __shared__ float value[257];
    float mine = fmaxf(stock[blockIdx.x] * expf(0.02f * (2.0f * threadIdx.x - 255)) - 20.0f, 0.0f);
    value[threadIdx.x + 1] = 0;
    for (int i = 255; i > 0; i--) {
        __syncthreads();
        value[threadIdx.x] = mine;
        __syncthreads();
        if (threadIdx.x < i) mine = up * value[threadIdx.x + 1] + (0.9999f - up) * mine;
    }
    if (threadIdx.x == 0) call[blockIdx.x] = mine;
}
int main() {
    const int n = 400000;
    std::vector<float> h(n);
    for (int i = 0; i < n; i++) h[i] = 25.0f + i % 100 * 0.05f;
    float *stock, *call, first;
    cudaMalloc(&stock, n * 4), cudaMalloc(&call, n * 4);
    cudaMemcpy(stock, h.data(), n * 4, cudaMemcpyHostToDevice);
    auto show = [&] { cudaMemcpy(&first, call, 4, cudaMemcpyDeviceToHost); printf("%.2f\n", first); };
    BlackScholes<false><<<480, 128>>>(call, stock, 0.02f, 0.3f, n, 8), show();
    BlackScholes<true><<<480, 128>>>(call, stock, 0.02f, 0.3f, n, 8), show();
    binomialOptions<<<512, 256>>>(call, stock, 0.498f), show();
    cudaFree(stock), cudaFree(call);
}
