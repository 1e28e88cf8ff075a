// An old book's style: a dot product that ends under a lock, and a hash table with a lock for each bucket.
#include <stdio.h>
struct Lock {
    int *mutex;
    __device__ void lock(void) { while (atomicCAS(mutex, 0, 1) != 0); __threadfence(); }
    __device__ void unlock(void) { __threadfence(); atomicExch(mutex, 0); }
};
const int N = 1 << 21, threadsPerBlock = 256;

__global__ void fill(int *a) { int i = blockIdx.x * blockDim.x + threadIdx.x; a[i] = i % 11; }

__global__ void dot(Lock lock, int *a, int *c) {
    __shared__ int cache[threadsPerBlock];
    int temp = 0;
    for (int tid = threadIdx.x + blockIdx.x * blockDim.x; tid < N; tid += blockDim.x * gridDim.x) temp += a[tid] * a[tid];
    cache[threadIdx.x] = temp;
    __syncthreads();
    for (int i = blockDim.x / 2; i != 0; i /= 2) {
        if (threadIdx.x < i) cache[threadIdx.x] += cache[threadIdx.x + i];
        __syncthreads();
    }
    if (threadIdx.x == 0) { lock.lock(); *c += cache[0]; lock.unlock(); }
}

__global__ void add_to_table(int *mutexes, int *counts) {
    unsigned bucket = (threadIdx.x + blockIdx.x * blockDim.x) * 2654435761u >> 22;
    for (int i = 0; i < 32; i++)
        if (threadIdx.x % 32 == i) { Lock lock = {mutexes + bucket}; lock.lock(); counts[bucket] += 1; lock.unlock(); }
}

int main(void) {
    int *a, *c, *mutexes, result;
    cudaMalloc((void **)&a, N * sizeof(int)), cudaMalloc((void **)&c, 4096), cudaMalloc((void **)&mutexes, 4096);
    cudaMemset(c, 0, 4096), cudaMemset(mutexes, 0, 4096);
    fill<<<N / 256, 256>>>(a);
    for (int blocks = 32; blocks <= 512; blocks *= 4) dot<<<blocks, threadsPerBlock>>>(Lock{mutexes}, a, c);
    add_to_table<<<60, 256>>>(mutexes, c);
    cudaMemcpy(&result, c, sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d\n", result);
    cudaFree(a), cudaFree(c), cudaFree(mutexes);
}
