#include "pair.h"
__global__ void moments(float *a, int n, int shift) {
    float sums[16] = {}, x = a[I];
    for (int i = 0; i < n; i++)
#pragma unroll
        for (int j = 0; j < 16; j++) sums[AFTER ? j : (j + shift * i) % 16] += x * (i + j);
    float all = 0;
#pragma unroll
    for (int j = 0; j < 16; j++) all = all * x + sums[j];
    a[I] = all;
}
int main() {
    float *a = zeros(1 << 18);
    THRICE moments<<<1024, 256>>>(a, 16, 1);
}
