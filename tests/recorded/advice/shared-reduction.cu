#include "pair.h"
__global__ void block_sums(const float *a, float *sums) {
    __shared__ float parts[512];
    int t = threadIdx.x;
#if AFTER
    float value = a[I];
    for (int step = 16; step; step /= 2) value += __shfl_down_sync(~0u, value, step);
    if (t % 32 == 0) parts[t / 32] = value;
    __syncthreads();
    if (t >= 32) return;
    value = t < blockDim.x / 32 ? parts[t] : 0;
    for (int step = 16; step; step /= 2) value += __shfl_down_sync(~0u, value, step);
    if (t == 0) sums[blockIdx.x] = value;
#else
    parts[t] = a[I];
    __syncthreads();
    for (int step = blockDim.x / 2; step; step /= 2) {
        if (t < step) parts[t] += parts[t + step];
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = parts[0];
#endif
}
int main() {
    float *a = zeros(1 << 22), *sums = zeros(8192);
    THRICE block_sums<<<8192, 512>>>(a, sums);
}
