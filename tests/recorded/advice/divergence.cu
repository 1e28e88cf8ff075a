#include "pair.h"
__global__ void iterate(float *a, int n) {
    float x = a[I];
    if ((AFTER ? threadIdx.x / 32 : threadIdx.x) % 2)
        for (int k = 0; k < n; k++) x = x * x + 0.25f;
    else
        for (int k = 0; k < n; k++) x = x * 0.5f - 1;
    a[I] = x;
}
int main() {
    float *a = zeros(1 << 20);
    THRICE iterate<<<4096, 256>>>(a, 256);
}
