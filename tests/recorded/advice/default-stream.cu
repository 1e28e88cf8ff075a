#include "pair.h"
__global__ void busy(float *p, int n) {
    float v = *p;
    for (int i = 0; i < n; i++) v = v * 0.5f + 1;
    *p = v;
}
int main() {
    float *d = zeros(8);
    cudaStream_t streams[4];
    for (auto &each : streams) cudaStreamCreate(&each);
    for (int i = 0; i < 4; i++) {
        busy<<<1, 1, 0, streams[i]>>>(d + i, 200000);
        busy<<<1, 1, 0, AFTER ? streams[i] : 0>>>(d + 4 + i, 1);
    }
    cudaDeviceSynchronize();
}
