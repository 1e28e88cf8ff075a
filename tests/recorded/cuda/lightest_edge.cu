// The least of two million weights: an atomic a thread, a tree in shared memory, and a loop before the tree.
#include <climits>
#include <cstdio>
#include <vector>

const int N = 1 << 21, THREADS = 256;

__device__ void blockMinimum(int mine, int* least) {
    __shared__ int values[THREADS];
    values[threadIdx.x] = mine;
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) values[threadIdx.x] = min(values[threadIdx.x], values[threadIdx.x + half]);
    }
    if (threadIdx.x == 0) atomicMin(least, values[0]);
}

__global__ void atomicEach(const int* weights, int* least) { atomicMin(least, weights[blockIdx.x * blockDim.x + threadIdx.x]); }

__global__ void tree(const int* weights, int* least) { blockMinimum(weights[blockIdx.x * blockDim.x + threadIdx.x], least); }

__global__ void loopThenTree(const int* weights, int* least) {
    int mine = INT_MAX;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x) mine = min(mine, weights[i]);
    blockMinimum(mine, least);
}

int main() {
    std::vector<int> weights(N);
    unsigned seed = 4;
    for (int& weight : weights) weight = (seed = seed * 1664525u + 1013904223u) >> 1;
    int *d_weights, *d_least, least;
    cudaMalloc(&d_weights, N * sizeof(int));
    cudaMalloc(&d_least, sizeof least);
    cudaMemcpy(d_weights, weights.data(), N * sizeof(int), cudaMemcpyHostToDevice);
    for (int way = 0; way < 3; way++) {
        for (int repeat = 0; repeat < 3; repeat++) {
            cudaMemset(d_least, 0x7f, sizeof least);
            if (way == 0) atomicEach<<<N / THREADS, THREADS>>>(d_weights, d_least);
            if (way == 1) tree<<<N / THREADS, THREADS>>>(d_weights, d_least);
            if (way == 2) loopThenTree<<<512, THREADS>>>(d_weights, d_least);
        }
        cudaMemcpy(&least, d_least, sizeof least, cudaMemcpyDeviceToHost);
        printf("%d\n", least);
    }
    cudaFree(d_weights);
    cudaFree(d_least);
}
