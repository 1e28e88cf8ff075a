#include "pair.h"
#include <cstring>
__global__ void advance(float *a) { a[I] += 1; }
int main() {
    const size_t bytes = 16 << 20;
    float *a = zeros(bytes / 4), *host;
    if (AFTER) cudaMallocHost(&host, bytes);
    else host = new float[bytes / 4];
    memset(host, 0, bytes);
    for (int step = 0; step < 6; step++) {
        cudaMemcpy(a, host, bytes, cudaMemcpyHostToDevice);
        advance<<<1024, 256>>>(a);
    }
    cudaDeviceSynchronize();
}
