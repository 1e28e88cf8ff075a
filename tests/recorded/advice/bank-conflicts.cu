#include "pair.h"
__global__ void transpose(const float *in, float *out, int n) {
    __shared__ float tile[32][32 + AFTER];
    int x = blockIdx.x * 32, y = blockIdx.y * 32;
    for (int j = threadIdx.y; j < 32; j += 8) tile[j][threadIdx.x] = in[(y + j) * n + x + threadIdx.x];
    __syncthreads();
    for (int j = threadIdx.y; j < 32; j += 8) out[(x + j) * n + y + threadIdx.x] = tile[threadIdx.x][j];
}
int main() {
    float *in = zeros(1536 * 1536), *out = zeros(1536 * 1536);
    THRICE transpose<<<dim3(48, 48), dim3(32, 8)>>>(in, out, 1536);
}
