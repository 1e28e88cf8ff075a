#include "pair.h"
__global__ void scale(float *a, int n) {
    int x = I, y = blockIdx.y * blockDim.y + threadIdx.y;
    a[AFTER ? y * n + x : x * n + y] *= 2;
}
int main() {
    float *a = zeros(2048 * 2048);
    THRICE scale<<<dim3(8, 2048), 256>>>(a, 2048);
}
