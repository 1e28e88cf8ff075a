// One bug in each kernel. ../README.md explains the marks.
#include <cooperative_groups.h>
#include <stdio.h>

__global__ void shared_overrun(int *a)
{
    __shared__ int s[64]; // FIX: __shared__ int s[65];
    s[threadIdx.x + 1] = 1; // BUG: out-of-bounds
}

__global__ void overrun_into_the_next_shared_array(int *a)
{
    __shared__ int first[32], second[32];
    int t = threadIdx.x;
    first[t] = second[t] = t;
    __syncthreads();
    a[t] = first[t + 1] + second[t]; // BUG: out-of-bounds FIX: a[t] = first[(t + 1) % 32] + second[t];
}

__global__ void dynamic_shared_too_small(int *a)
{
    extern __shared__ int room[];
    room[threadIdx.x] = 1; // BUG: out-of-bounds FIX: if (threadIdx.x < 16) room[threadIdx.x] = 1;
}

__global__ void local_overrun(int *a, int n)
{
    int digits[4]; // FIX: int digits[5];
    for (int k = 0; k < n; k++)
        digits[k] = k; // BUG: out-of-bounds
    a[threadIdx.x] = digits[threadIdx.x % 4];
}

__global__ void before_the_start(int *a, int *b)
{
    int t = threadIdx.x;
    b[t] = a[t - 1]; // BUG: out-of-bounds FIX: b[t] = t ? a[t - 1] : 0;
}

__global__ void misaligned(int *a)
{
    int *word = (int *)((char *)a + 2); // FIX: int *word = a + 1;
    word[threadIdx.x] = 1; // BUG: misaligned
}

__global__ void use_after_free(int *freed, int *a)
{
    a[threadIdx.x] = freed[threadIdx.x]; // BUG: use-after-free FIX: a[threadIdx.x] = 0;
}

__global__ void race_within_a_warp(int *a)
{
    __shared__ int s[32];
    int t = threadIdx.x;
    s[t] = t; // BUG: race-shared
    // FIX: __syncwarp();
    a[t] = s[t ^ 1]; // BUG: race-shared
}

__global__ void warp_synchronous_reduction(int *a)
{
    __shared__ volatile int s[64];
    int t = threadIdx.x;
    s[t] = s[t + 32] = t;
    __syncwarp();
    for (int d = 16; d > 0; d /= 2)
        s[t] += s[t + d]; // BUG: race-shared FIX: { int v = s[t + d]; __syncwarp(); s[t] += v; __syncwarp(); }
    a[t] = s[t];
}

__global__ void last_block_without_a_fence(int *parts, int *done)
{
    if (threadIdx.x != 0) return;
    parts[blockIdx.x] = blockIdx.x + 1; // BUG: race-global
    // FIX: __threadfence();
    if (atomicAdd(done, 1) == gridDim.x - 1)
        for (int k = 0; k < gridDim.x; k++)
            done[1] += parts[k]; // BUG: race-global
}

__global__ void missing_grid_sync(int *a, int *b)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    a[i] = i; // BUG: race-global
    __syncthreads(); // FIX: cooperative_groups::this_grid().sync();
    b[i] = a[127 - i]; // BUG: race-global
}

__global__ void word_over_a_neighbours_byte(int *a)
{
    int t = threadIdx.x;
    if (t == 0) a[0] = 7; // BUG: race-global
    // FIX: __syncthreads();
    if (t == 33) ((char *)a)[2] = 9; // BUG: race-global
}

__global__ void everyone_writes_one_value(int *found)
{
    *found = 1; // WARNING: race-global FIX: atomicOr(found, 1);
}

__global__ void a_barrier_in_each_branch(int *a)
{
    int t = threadIdx.x;
    if (t % 2) {
        a[t] = 1;
        __syncthreads(); // BUG: barrier-divergence FIX: ;
    } else {
        __syncthreads(); // BUG: barrier-divergence FIX: ;
        a[t] = 2;
    }
}

__global__ void mask_without_the_caller(int *a)
{
    unsigned mask = 0xffff; // FIX: unsigned mask = 0xffffffff;
    a[threadIdx.x] = __ballot_sync(mask, threadIdx.x % 2); // BUG: warp-mask
}

__global__ void mask_with_lanes_that_are_elsewhere(int *a)
{
    int t = threadIdx.x, v = t;
    unsigned mask = 0xffffffff; // FIX: unsigned mask = 0xffff;
    if (t < 16) v = __shfl_xor_sync(mask, v, 1); // BUG: warp-mask
    __syncthreads();
    a[t] = v;
}

__global__ void shared_sum_never_zeroed(int *a)
{
    __shared__ int sum;
    // FIX: if (threadIdx.x == 0) sum = 0;
    __syncthreads();
    atomicAdd(&sum, 1); // BUG: uninitialized-shared
    __syncthreads();
    a[threadIdx.x] = sum;
}

int main()
{
    int *a, *b, *freed;
    cudaMalloc(&a, 512);
    cudaMalloc(&b, 512);
    cudaMalloc(&freed, 512);
    cudaMemset(a, 0, 512);
    cudaMemset(freed, 0, 512);
    cudaFree(freed);

    shared_overrun<<<1, 64>>>(a);
    overrun_into_the_next_shared_array<<<1, 32>>>(a);
    dynamic_shared_too_small<<<1, 64, 64>>>(a);
    local_overrun<<<1, 32>>>(a, 5);
    before_the_start<<<1, 32>>>(a, b);
    misaligned<<<1, 32>>>(a);
    use_after_free<<<1, 32>>>(freed, a);
    race_within_a_warp<<<1, 32>>>(a);
    warp_synchronous_reduction<<<1, 32>>>(a);
    cudaMemset(b, 0, 512);
    last_block_without_a_fence<<<4, 32>>>(a, b);
    void *arguments[] = {&a, &b};
    cudaLaunchCooperativeKernel((void *)missing_grid_sync, 2, 64, arguments);
    word_over_a_neighbours_byte<<<1, 64>>>(a);
    everyone_writes_one_value<<<2, 64>>>(a);
    a_barrier_in_each_branch<<<1, 64>>>(a);
    mask_without_the_caller<<<1, 32>>>(a);
    mask_with_lanes_that_are_elsewhere<<<1, 32>>>(a);
    shared_sum_never_zeroed<<<1, 64>>>(a);
    if (cudaDeviceSynchronize() == cudaSuccess) printf("finished\n");
    cudaFree(a);
    cudaFree(b);
}
