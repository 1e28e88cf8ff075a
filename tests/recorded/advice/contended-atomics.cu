#include "pair.h"
__global__ void total(const float *a, float *sum) {
#if AFTER
    __shared__ float parts[8];
    float value = a[I];
    for (int step = 16; step; step /= 2) value += __shfl_down_sync(~0u, value, step);
    if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = value;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int warp = 1; warp < 8; warp++) value += parts[warp];
        atomicAdd(sum, value);
    }
#else
    atomicAdd(sum, a[I]);
#endif
}
int main() {
    float *a = zeros(1 << 19), *sum = zeros(1);
    THRICE total<<<2048, 256>>>(a, sum);
}
