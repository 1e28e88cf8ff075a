#include "pair.h"
__global__ void shift(float *a) { a[I] += 1; }
int main() {
    const int threads = AFTER ? 256 : 16;
    float *a = zeros(1 << 21);
    THRICE shift<<<(1 << 21) / threads, threads>>>(a);
}
