#include "pair.h"
#if AFTER
__device__ float table[256];
#else
__constant__ float table[256];
#endif
__global__ void look_up(float *a) {
    float sum = 0;
    for (int k = 0; k < 32; k++) sum += table[(threadIdx.x + 7 * k) % 256];
    a[I] = sum;
}
int main() {
    float *a = zeros(1 << 20);
    THRICE look_up<<<4096, 256>>>(a);
}
