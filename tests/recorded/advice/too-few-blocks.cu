#include "pair.h"
__global__ void shift(float *a, int n) {
    for (int i = I; i < n; i += gridDim.x * blockDim.x) a[i] += 1;
}
int main() {
    float *a = zeros(1 << 21);
    THRICE shift<<<AFTER ? 1056 : 8, 256>>>(a, 1 << 21);
}
