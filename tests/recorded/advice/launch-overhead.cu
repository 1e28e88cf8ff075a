#include "pair.h"
__global__ void advance(float *a, int steps) {
    for (int step = 0; step < steps; step++) a[I] = a[I] * 0.5f + 1;
}
int main() {
    float *a = zeros(1024);
    for (int step = 0; step < (AFTER ? 20 : 2000); step++) advance<<<4, 256>>>(a, AFTER ? 100 : 1);
    cudaDeviceSynchronize();
}
