#include "pair.h"
__global__ void distances(const float *a, const float *b, float *out, int n, int features) {
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, col = I;
    float sum = 0;
#if AFTER
    __shared__ float left[16][16], right[16][16];
    for (int start = 0; start < features; start += 16) {
        left[y][x] = a[row * features + start + x];
        right[y][x] = b[(start + y) * n + col];
        __syncthreads();
        for (int k = 0; k < 16; k++) sum += fabsf(left[y][k] - right[k][x]);
        __syncthreads();
    }
#else
    for (int k = 0; k < features; k++) sum += fabsf(a[row * features + k] - b[k * n + col]);
#endif
    out[row * n + col] = sum;
}
int main() {
    float *a = zeros(768 * 128), *b = zeros(768 * 128), *out = zeros(768 * 768);
    THRICE distances<<<dim3(48, 48), dim3(16, 16)>>>(a, b, out, 768, 128);
}
