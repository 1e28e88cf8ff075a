// nvcc: -rdc=true
// The order of launches from device code, how deep they nest, and what a wrong one returns.
#include <cstdio>

__device__ int trail, deepest, failure, count;
__global__ void note(int digit) { trail = 10 * trail + digit; }
__global__ void middle() { note<<<1, 1, 0, cudaStreamTailLaunch>>>(3), note<<<1, 1>>>(2); }
__global__ void top() {
    note<<<1, 1, 0, cudaStreamTailLaunch>>>(5), note<<<1, 1, 0, cudaStreamTailLaunch>>>(6);
    note<<<1, 1>>>(1), middle<<<1, 1>>>(), note<<<1, 1>>>(4);
}
__global__ void descend(int level, int last, bool as_tail) {
    deepest = level;
    if (level < last) descend<<<1, 1, 0, as_tail ? cudaStreamTailLaunch : 0>>>(level + 1, last, as_tail);
    if (cudaError_t error = cudaGetLastError()) failure = error;
}
__global__ void tick() { atomicAdd(&count, 1); }
__global__ void many(int threads, int which) {
    tick<<<1, threads, 0, which == 0 ? 0 : which == 1 ? cudaStreamFireAndForget : cudaStreamTailLaunch>>>();
    if (cudaError_t error = cudaGetLastError()) atomicExch(&failure, error);
}

int take(int& variable) {
    int value, zero = 0;
    cudaMemcpyFromSymbol(&value, variable, 4), cudaMemcpyToSymbol(variable, &zero, 4);
    return value;
}

int main() {
    setvbuf(stdout, nullptr, _IONBF, 0);
    top<<<1, 1>>>();
    printf("order %d\n", take(trail));
    for (bool as_tail : {false, true}) {
        descend<<<1, 1>>>(0, 40, as_tail);
        printf("deepest %d, failure %d\n", take(deepest), take(failure));
    }
    many<<<1, 1>>>(2000, 0);
    printf("too wide: count %d, failure %d\n", take(count), take(failure));
    for (int which = 0; which < 3; which++) {
        many<<<2, 64>>>(1, which);
        printf("128 launches: count %d, failure %d\n", take(count), take(failure));
    }
    size_t limit;
    cudaDeviceGetLimit(&limit, cudaLimitDevRuntimePendingLaunchCount);
    printf("limit %zu\n", limit);
}
