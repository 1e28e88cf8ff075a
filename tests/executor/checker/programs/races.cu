// One race in each kernel. Its advice must hold each REMEDY, and the code after FIX, which follows it, must be clean.
#include <stdio.h>

__global__ void first_barrier(int *a, int *b)
{
    __shared__ int tile[8][8];
    int x = threadIdx.x % 8, y = threadIdx.x / 8, sum = 0;
    for (int pass = 0; pass < 2; pass++) {
        tile[y][x] = a[threadIdx.x] + pass + x;
        // REMEDY: Put __syncthreads() after line 9 and before the loop on line 11 FIX: __syncthreads();
        for (int k = 0; k < 8; k++)
            sum += tile[k][x];
        __syncthreads();
    }
    b[threadIdx.x] = sum;
}

__global__ void both_barriers(int *a, int *b)
{
    __shared__ int tile[64];
    int t = threadIdx.x;
    for (int pass = 0; pass < 2; pass++) {
        tile[t] = t + pass;
        // REMEDY: after line 23 and before line 25 FIX: __syncthreads();
        b[t] += tile[63 - t];
        // REMEDY: __syncthreads() at the end of the loop on line 22 FIX: __syncthreads();
    }
}

__global__ void interleaved_rounds(int *a, int *b)
{
    __shared__ int s[128];
    int t = threadIdx.x;
    s[t] = s[t + 64] = t + 1;
    __syncthreads();
    for (int stride = 1; stride < 128; stride *= 2) {
        int i = 2 * stride * t;
        if (i < 128) s[i] += s[i + stride];
        // REMEDY: Each round reads what the one before it wrote: put __syncthreads() at the end FIX: __syncthreads();
    }
}

__global__ void scan_in_place(int *a, int *b)
{
    __shared__ int s[64];
    int t = threadIdx.x;
    s[t] = t + 1;
    __syncthreads();
    for (int d = 1; d < 64; d *= 2) {
        if (t >= d) s[t] += s[t - d]; // REMEDY: into a variable, call __syncthreads() FIX: int v = t >= d ? s[t - d] : 0; __syncthreads(); s[t] += v;
        __syncthreads();
    }
}

__global__ void histogram(int *a, int *b)
{
    b[threadIdx.x % 4] += threadIdx.x; // REMEDY: Use an atomic, such as atomicAdd FIX: atomicAdd(&b[threadIdx.x % 4], threadIdx.x);
}

__global__ void running_maximum(int *a, int *b)
{
    int mine = 1000000 + threadIdx.x;
    if (mine > *b) *b = mine; // REMEDY: the atomic maximum FIX: atomicMax(b, mine);
}

__global__ void visit_once(int *a, int *b)
{
    if (a[threadIdx.x % 8] == 0) a[threadIdx.x % 8] = 3; // REMEDY: in one step, with atomicCAS FIX: atomicCAS(&a[threadIdx.x % 8], 0, 3);
}

__global__ void one_slot(int *a, int *b)
{
    *b = threadIdx.x; // REMEDY: let one thread write this one FIX: if (threadIdx.x == 0) *b = threadIdx.x;
}

__global__ void two_arms(int *a, int *b)
{
    __shared__ int value;
    if (threadIdx.x == 0) value = 7;
    else b[threadIdx.x] = value; // REMEDY: after a __syncthreads() that follows the branch FIX: __syncthreads(); b[threadIdx.x] = value;
}

__global__ void smooth_across_blocks(int *a, int *b)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > 0) a[i] = a[i - 1] + i + 9; // REMEDY: to a second array FIX: if (i > 0) b[i] = a[i - 1] + i + 9;
}

__global__ void volatile_lock(volatile int *lock, int *total)
{
    if (threadIdx.x) return;
    while (lock[200]) {} // FIX: while (atomicCAS((int *)lock + 200, 0, 1)) {}
    lock[200] = 1; // REMEDY: Take it in one step, with atomicCAS FIX: ;
    __threadfence();
    *total += 1;
    __threadfence();
    lock[200] = 0;
}

__global__ void block_and_device_scope(int *a, int *b)
{
    if (blockIdx.x) atomicMax(b, 5);
    else atomicMax_block(b, 4); // REMEDY: Use the plain form FIX: else atomicMax(b, 4);
}

int main()
{
    int *a, *b;
    cudaMalloc(&a, 1024);
    cudaMalloc(&b, 1024);
    cudaMemset(a, 0, 1024);
    cudaMemset(b, 0, 1024);
    void (*in_one_block[])(int *, int *) = {first_barrier, both_barriers, interleaved_rounds, scan_in_place, histogram,
                                            running_maximum, visit_once, one_slot, two_arms};
    for (auto kernel : in_one_block) kernel<<<1, 64>>>(a, b);
    smooth_across_blocks<<<2, 64>>>(a, b);
    volatile_lock<<<4, 32>>>(a, b);
    block_and_device_scope<<<2, 32>>>(a, b);
    cudaFree(a);
    cudaFree(b);
    printf("finished\n");
}
