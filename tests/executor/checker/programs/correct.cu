// Correct kernels that look like races or uninitialised reads. Each result is asserted.
#include <assert.h>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <stdio.h>
namespace cg = cooperative_groups;

__global__ void lock(int *total, int *mutex)
{
    while (atomicCAS(mutex, 0, 1) != 0) {}
    __threadfence();
    *total += 1;
    __threadfence();
    atomicExch(mutex, 0);
}

// One thread takes the lock for its whole block.
__global__ void block_lock(int *totals, int *mutex)
{
    if (threadIdx.x == 0) {
        while (atomicCAS(mutex, 0, 1) != 0) {}
        __threadfence();
    }
    __syncthreads();
    totals[threadIdx.x] += 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) atomicExch(mutex, 0);
}

__global__ void shared_lock(int *out, int *)
{
    __shared__ int mutex, total;
    if (threadIdx.x == 0) mutex = total = 0;
    __syncthreads();
    while (atomicCAS(&mutex, 0, 1) != 0) {}
    __threadfence_block();
    total += 1;
    __threadfence_block();
    atomicExch(&mutex, 0);
    __syncthreads();
    if (threadIdx.x == 0) *out = total;
}

__device__ unsigned done;

__global__ void last_block(int *total, int *parts)
{
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = blockIdx.x + 1;
        __threadfence();
        is_last = atomicInc(&done, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (!is_last) return;
    if (threadIdx.x < gridDim.x) atomicAdd(total, parts[threadIdx.x]);
    if (threadIdx.x == 0) done = 0;
}

__global__ void compare_and_swap_loop(int *total, int *)
{
    int seen = *total, expected;
    do {
        expected = seen;
        seen = atomicCAS(total, expected, expected + 2);
    } while (seen != expected);
}

// A flag that is polled, and set after a fence, hands data from block to block.
__global__ void relay(int *sums, int *flags)
{
    volatile int *ready = flags;
    int b = gridDim.x - 1 - blockIdx.x, before = 0;
    if (b) {
        while (!ready[b - 1]) {}
        __threadfence();
        before = sums[b];
    }
    sums[(b + 1) % gridDim.x] = before + 2;
    __threadfence();
    ready[b] = 1;
}

// The value is its own flag, so it needs no fence.
__global__ void chained_sum(int *out, int *sums)
{
    volatile int *chain = sums;
    int before = 0;
    if (blockIdx.x) while (!(before = chain[blockIdx.x - 1])) {}
    chain[blockIdx.x] = before + 3;
    if (blockIdx.x == gridDim.x - 1) *out = before;
}

__global__ void block_scope(int *counts, int *)
{
    atomicAdd_block(counts + blockIdx.x, 1);
}

__global__ void syncwarp_in_both_arms(int *out, int *)
{
    __shared__ int s[32];
    int t = threadIdx.x;
    if (t % 2) { s[t] = 5; __syncwarp(); out[t] = s[t - 1]; }
    else { s[t] = 6; __syncwarp(); out[t] = s[t + 1]; }
}

__global__ void large_tiles(int *out, int *)
{
    __shared__ int s[128];
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    s[threadIdx.x] = threadIdx.x;
    tile.sync();
    out[threadIdx.x] = cg::reduce(tile, s[threadIdx.x ^ 63], cg::plus<int>()) + tile.shfl(threadIdx.x, 40) + tile.any(threadIdx.x == 50);
}

__global__ void ballot_then_shuffle(int *out, int *)
{
    unsigned mask = __ballot_sync(0xffffffff, threadIdx.x < 20);
    if (threadIdx.x < 20) out[threadIdx.x] = __shfl_sync(mask, threadIdx.x, 19);
}

__global__ void tiles(int *out, int *)
{
    __shared__ int s[64];
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    int t = threadIdx.x;
    s[t] = t;
    tile.sync();
    int v = s[t ^ 7];
    for (int d = 4; d > 0; d /= 2) v += tile.shfl_down(v, d);
    out[t] = v;
}

__global__ void neighbouring_bytes(int *out, int *)
{
    __shared__ char s[33];
    s[threadIdx.x] = 1;
    __syncthreads();
    ((char *)out)[blockIdx.x * 33 + threadIdx.x] = s[32 - threadIdx.x];
}

struct Padded { char tag; double value; };

__global__ void padding(int *out, int *)
{
    __shared__ Padded s[32];
    s[threadIdx.x].tag = 1;
    s[threadIdx.x].value = threadIdx.x;
    __syncthreads();
    Padded copy = s[31 - threadIdx.x];
    out[threadIdx.x] = copy.tag + copy.value;
}

__global__ void carved(int *out, int *)
{
    extern __shared__ double weights[];
    short *counts = (short *)(weights + 32);
    int t = threadIdx.x;
    weights[t] = 2;
    counts[t] = t;
    __syncthreads();
    out[t] = counts[31 - t] * weights[t ^ 1];
}

__global__ void across_the_grid(int *out, int *staged)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    staged[i] = i;
    cg::this_grid().sync();
    out[i] = staged[127 - i];
}

// The first element of the first of two zeroed arrays, after the launch.
int result(void (*kernel)(int *, int *), int blocks, int threads, int shared = 0)
{
    int *a, *b, first;
    cudaMalloc(&a, 512);
    cudaMalloc(&b, 512);
    cudaMemset(a, 0, 512);
    cudaMemset(b, 0, 512);
    void *arguments[] = {&a, &b};
    if (kernel == across_the_grid)
        cudaLaunchCooperativeKernel((void *)kernel, blocks, threads, arguments);
    else
        kernel<<<blocks, threads, shared>>>(a, b);
    cudaMemcpy(&first, a, sizeof first, cudaMemcpyDeviceToHost);
    cudaFree(a);
    cudaFree(b);
    return first;
}

int main()
{
    assert(result(lock, 1, 32) == 32);
    assert(result(lock, 8, 1) == 8);
    assert(result(block_lock, 6, 64) == 6);
    assert(result(shared_lock, 1, 64) == 64);
    assert(result(last_block, 8, 64) == 36);
    assert(result(compare_and_swap_loop, 2, 64) == 256);
    assert(result(relay, 4, 1) == 8);
    assert(result(chained_sum, 5, 1) == 12);
    assert(result(block_scope, 3, 64) == 64);
    assert(result(syncwarp_in_both_arms, 1, 32) == 5);
    assert(result(large_tiles, 1, 128) == 2016 + 40 + 1);
    assert(result(ballot_then_shuffle, 1, 32) == 19);
    assert(result(tiles, 1, 64) == 28);
    assert(result(neighbouring_bytes, 3, 33) == 0x01010101);
    assert(result(padding, 1, 32) == 32);
    assert(result(carved, 1, 32, 320) == 62);
    assert(result(across_the_grid, 2, 64) == 127);
    printf("finished\n");
}
