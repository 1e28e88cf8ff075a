#include "pair.h"
__global__ void product(const float *a, const float *b, float *c, int n) {
    int row = blockIdx.y * blockDim.y + threadIdx.y, col = I;
    float sum = 0;
    for (int k = 0; k < n; k++) (AFTER ? sum : c[row * n + col]) += a[row * n + k] * b[k * n + col];
    if (AFTER) c[row * n + col] = sum;
}
int main() {
    float *a = zeros(512 * 512), *b = zeros(512 * 512), *c = zeros(512 * 512);
    THRICE product<<<dim3(32, 32), dim3(16, 16)>>>(a, b, c, 512);
}
