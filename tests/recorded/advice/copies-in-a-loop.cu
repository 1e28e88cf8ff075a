#include "pair.h"
__global__ void advance(float *a) { a[I] += 1; }
float host[1 << 16];
int main() {
    float *a = zeros(1 << 16);
    for (int step = 1; step <= 200; step++) {
        advance<<<256, 256>>>(a);
        if (!AFTER || step == 200) cudaMemcpy(host, a, sizeof host, cudaMemcpyDeviceToHost);
    }
}
