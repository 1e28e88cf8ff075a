#include "pair.h"
__global__ void advance(float *a) { a[I] += 1; }
__global__ void damp(float *a) { a[I] *= 0.5f; }
int main() {
    float *a = zeros(1024);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    if (AFTER) cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    for (int step = 0; step < (AFTER ? 25 : 1000); step++) {
        advance<<<4, 256, 0, stream>>>(a);
        damp<<<4, 256, 0, stream>>>(a);
    }
#if AFTER
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&ready, graph, 0);
    for (int batch = 0; batch < 40; batch++) cudaGraphLaunch(ready, stream);
#endif
    cudaDeviceSynchronize();
}
