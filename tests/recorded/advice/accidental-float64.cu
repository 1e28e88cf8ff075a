#include "pair.h"
__global__ void decay(float *a) {
    float x = a[I];
    for (int k = 0; k < 64; k++) x = AFTER ? x * 0.3f + 0.1f : float(x * 0.3 + 0.1);
    a[I] = x;
}
int main() {
    float *a = zeros(1 << 20);
    THRICE decay<<<4096, 256>>>(a);
}
