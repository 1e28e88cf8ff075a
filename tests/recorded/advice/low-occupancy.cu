#include "pair.h"
__global__ void reverse(float *a, int n) {
    __shared__ float tile[AFTER ? 128 : 11000];
    for (int i = I; i < n; i += gridDim.x * blockDim.x) {
        tile[threadIdx.x] = a[i];
        __syncthreads();
        a[i] = tile[blockDim.x - 1 - threadIdx.x];
        __syncthreads();
    }
}
int main() {
    float *a = zeros(1 << 22);
    THRICE reverse<<<4096, 128>>>(a, 1 << 22);
}
