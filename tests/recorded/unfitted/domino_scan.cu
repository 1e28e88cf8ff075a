// A textbook's style: a scan in three kernels, and in one whose blocks hand their sums along.
#include <cstdio>
#define SECTION_SIZE 1024
const unsigned N = 1 << 19, BLOCKS = N / SECTION_SIZE;

__device__ int koggeStone(int *XY, int value) {
    XY[threadIdx.x] = value;
    for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
        __syncthreads();
        int temp = threadIdx.x >= stride ? XY[threadIdx.x - stride] : 0;
        __syncthreads();
        XY[threadIdx.x] += temp;
    }
    return XY[threadIdx.x];
}
__global__ void scanSections(int *Y, const int *X, int *S) {
    __shared__ int XY[SECTION_SIZE];
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = Y[i] = koggeStone(XY, X[i]);
    if (S && threadIdx.x == blockDim.x - 1) S[blockIdx.x] = sum;
}
__global__ void addSums(int *Y, const int *S) {
    if (blockIdx.x > 0) Y[blockIdx.x * blockDim.x + threadIdx.x] += S[blockIdx.x - 1];
}
__global__ void scanDomino(int *Y, const int *X, volatile int *scan_value, int *flags) {
    __shared__ int XY[SECTION_SIZE], bid, previous_sum;
    if (threadIdx.x == 0) bid = atomicAdd(&flags[0], 1);
    __syncthreads();
    int local_sum = koggeStone(XY, X[bid * blockDim.x + threadIdx.x]);
    if (threadIdx.x == blockDim.x - 1) {
        while (bid > 0 && atomicAdd(&flags[bid], 0) == 0) {}
        previous_sum = bid > 0 ? scan_value[bid] : 0;
        scan_value[bid + 1] = previous_sum + local_sum;
        __threadfence();
        atomicAdd(&flags[bid + 1], 1);
    }
    __syncthreads();
    Y[bid * blockDim.x + threadIdx.x] = local_sum + previous_sum;
}
int main() {
    int *X, *Y, *S, *flags, last;
    cudaMalloc(&X, N * 4), cudaMalloc(&Y, N * 4), cudaMalloc(&S, 4096), cudaMalloc(&flags, 4096);
    cudaMemset(X, 0, N * 4), cudaMemset(X, 1, 64), cudaMemset(flags, 0, 4096);
    scanSections<<<BLOCKS, SECTION_SIZE>>>(Y, X, S);
    scanSections<<<1, BLOCKS>>>(S, S, nullptr);
    addSums<<<BLOCKS, SECTION_SIZE>>>(Y, S);
    cudaMemcpy(&last, Y + N - 1, 4, cudaMemcpyDeviceToHost), printf("%d\n", last);
    scanDomino<<<BLOCKS, SECTION_SIZE>>>(Y, X, S, flags);
    cudaMemcpy(&last, Y + N - 1, 4, cudaMemcpyDeviceToHost), printf("%d\n", last);
    cudaFree(X), cudaFree(Y), cudaFree(S), cudaFree(flags);
}
