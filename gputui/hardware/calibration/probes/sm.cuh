// The SMs: their clock, their pipes, their latencies, and how fast they are given blocks.
#pragma once
#include <cooperative_groups.h>

#include "probe.cuh"

constexpr int STEPS = 2048;

void probe_clock() {
    spin<<<blocks_to_fill_gpu(), THREADS>>>(200000000);  // An idle GPU needs a moment to raise its clock.
    for (size_t cycles : {1000000, 11000000}) report("spin_ns", cycles, gpu_ns(3, [&] { spin<<<1, 1>>>(cycles); }));
}

template <class Real> __global__ void multiply_add(Real factor, int rounds, Real* sink) {
    Real x = threadIdx.x, y = x + 1;
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < 64; i++) x = x * factor + factor, y = y * factor + factor;
    }
    if (x + y == -1) *sink = x;
}

template <class Real> void probe_pipe(const char* probe) {
    for (int rounds : {8, 64}) {
        double ns =
            gpu_ns(3, [&] { multiply_add<<<blocks_to_fill_gpu(), THREADS>>>(Real(0.5), rounds, (Real*)scratch); });
        report(probe, size_t(rounds) * 128 * gpu.maxThreadsPerMultiProcessor, ns);
    }
}

// Each step needs the result of the one before. The first round only warms the caches.
template <class Step> __device__ void count_chain(int value, Step step) {
    long long start = 0;
#pragma unroll 1
    for (int round = 0; round < 2; round++) {
        start = clock64();
#pragma unroll 32
        for (int i = 0; i < STEPS; i++) value = step(value);
    }
    if (thread_number() == 0) counted_cycles = value == -1 ? 0 : clock64() - start;
}

__constant__ int constant_zeros[32];

__global__ void arithmetic_chain(float factor) {
    count_chain(threadIdx.x, [=](int bits) { return __float_as_int(__int_as_float(bits) * factor + factor); });
}

__global__ void shared_chain() {
    __shared__ int zeros[32];
    zeros[threadIdx.x] = 0;
    __syncthreads();
    count_chain(4 * threadIdx.x, [&](int offset) { return *(volatile int*)((char*)zeros + offset); });
}

__global__ void constant_chain(int addresses) {
    int own = threadIdx.x % addresses;
    count_chain(0, [=](int zero) { return constant_zeros[zero + own]; });
}

__global__ void barrier_chain() {
    count_chain(0, [](int zero) { return __syncthreads(), zero; });
}

__global__ void grid_barrier_chain() {
    count_chain(0, [](int zero) { return cooperative_groups::this_grid().sync(), zero; });
}

void probe_sm_latencies() {
    arithmetic_chain<<<1, 32>>>(0.5f);
    report("arithmetic_cycles", STEPS, cycles_counted());
    shared_chain<<<1, 32>>>();
    report("shared_cycles", STEPS, cycles_counted());
    for (int addresses : {1, 32}) {
        constant_chain<<<1, 32>>>(addresses);
        report("constant_cycles", addresses * STEPS, cycles_counted());
    }
    barrier_chain<<<1, 128>>>();
    report("barrier_cycles", STEPS, cycles_counted());
    if (!gpu.cooperativeLaunch) return;
    CHECK(cudaLaunchCooperativeKernel((void*)grid_barrier_chain, gpu.multiProcessorCount, THREADS, nullptr));
    report("grid_barrier_cycles", STEPS, cycles_counted());
}

__global__ void alone_on_its_sm() {}

void probe_blocks() {
    for (int blocks : {16384, 262144}) report("blocks_ns", blocks, gpu_ns(5, [&] { empty<<<blocks, 32>>>(); }));

    // A block that takes all the shared memory must end before the next can start in its place.
    int all = int(gpu.sharedMemPerBlockOptin);
    CHECK(cudaFuncSetAttribute(alone_on_its_sm, cudaFuncAttributeMaxDynamicSharedMemorySize, all));
    for (int waves : {64, 1024})
        report("waves_ns", waves, gpu_ns(5, [&] { alone_on_its_sm<<<waves * gpu.multiProcessorCount, 32, all>>>(); }));
}
