// Global memory: the rates and latencies of DRAM and the caches, and atomics.
#pragma once
#include "probe.cuh"

constexpr int LINE = 128, WIDE_BLOCK = 512;

__global__ void read_all(float4* data) {
    float4 v = data[thread_number()];
    if (v.x + v.y + v.z + v.w == -1) data[0] = v;
}

__global__ void copy_all(const float4* from, float4* to) { to[thread_number()] = from[thread_number()]; }

unsigned blocks_for(size_t bytes) { return unsigned(bytes / sizeof(float4) / WIDE_BLOCK); }

void read_scratch(size_t bytes) { read_all<<<blocks_for(bytes), WIDE_BLOCK>>>((float4*)scratch); }

void probe_dram() {
    for (size_t bytes : {scratch_size / 2, scratch_size}) {
        float4 *from = (float4*)scratch, *to = (float4*)(scratch + bytes / 2);
        report("dram_read_ns", bytes, gpu_ns(7, [&] { read_scratch(bytes); }));
        report("dram_copy_ns", bytes, gpu_ns(7, [&] { copy_all<<<blocks_for(bytes / 2), WIDE_BLOCK>>>(from, to); }));
    }
}

// Goes round and round a buffer that fits in the L2, past the L1.
template <bool WRITES> __global__ void circle_l2(float* data, unsigned mask, int rounds) {
    unsigned first = thread_number(), all = gridDim.x * blockDim.x;
    float sum = 0;
#pragma unroll 8
    for (int round = 0; round < rounds; round++) {
        float* word = data + ((first + round * all) & mask);
        if (WRITES)
            __stcg(word, 0.f);
        else
            sum += __ldcg(word);
    }
    if (sum == -1) *data = sum;
}

template <bool WRITES> void probe_l2_rate(const char* probe) {
    unsigned words = 1, blocks = blocks_to_fill_gpu();
    while (2 * words * sizeof(float) <= gpu.l2CacheSize / 4) words *= 2;
    for (int rounds : {128, 1024}) {
        double ns = gpu_ns(5, [&] { circle_l2<WRITES><<<blocks, THREADS>>>((float*)scratch, words - 1, rounds); });
        report(probe, sizeof(float) * rounds * blocks * THREADS, ns);
    }
}

// Reads ever larger working sets again and again, until they no longer stay in the L2.
void probe_l2_capacity() {
    constexpr int REPEATS = 16;
    auto repeated = [](auto launch) {
        return gpu_ns(3,
                      [&] {
                          for (int i = 0; i < REPEATS; i++) launch();
                      }) /
               REPEATS;
    };
    report("reread_ns", 0, repeated([] { empty<<<1, 1>>>(); }));
    for (size_t percent = 20; percent <= 150; percent += 5) {
        size_t bytes = std::min(scratch_size, gpu.l2CacheSize * percent / 100);
        report("reread_ns", bytes, repeated([&] { read_scratch(bytes); }));
    }
}

// Makes each line point to the next, and the last to the first.
__global__ void link_lines(char* ring, size_t lines) {
    size_t line = thread_number();
    if (line < lines) *(char**)(ring + line * LINE) = ring + (line + 1) % lines * LINE;
}

template <bool THROUGH_L1> __global__ void chase(char* ring, int warm_steps, int steps) {
    auto next = [](auto at) { return THROUGH_L1 ? __ldca((decltype(at)*)at) : __ldcg((decltype(at)*)at); };
    auto at = (unsigned long long)ring;
    for (int i = 0; i < warm_steps; i++) at = next(at);
    long long start = clock64();
#pragma unroll 16
    for (int i = 0; i < steps; i++) at = next(at);
    counted_cycles = at ? clock64() - start : 0;
}

template <bool THROUGH_L1> void probe_latency(const char* probe, char* ring, int lines, bool warm) {
    constexpr int LOADS = 4096;
    link_lines<<<lines / THREADS + 1, THREADS>>>(ring, lines);
    if (!warm) read_scratch(scratch_size);  // Pushes the ring out of the L2.
    chase<THROUGH_L1><<<1, 1>>>(ring, warm ? lines : 0, LOADS);
    report(probe, LOADS, cycles_counted());
    CHECK(cudaMemset(ring, 0, size_t(lines) * LINE));
}

void probe_memory_latencies() {
    probe_latency<true>("l1_cycles", scratch, 64, true);
    probe_latency<false>("l2_cycles", scratch, std::min(8192, gpu.l2CacheSize / 4 / LINE), true);
    probe_latency<false>("dram_cycles", scratch, 8192, false);
}

// One lane of each warp, since the compiler would merge a whole warp's additions into one.
template <class Number> __global__ void add_to_one_address(Number* total, int rounds) {
    if (threadIdx.x % 32) return;
    for (int round = 0; round < rounds; round++) atomicAdd(total, Number(1));
}

template <class Number> void probe_atomics(const char* probe) {
    int blocks = blocks_to_fill_gpu();
    for (int rounds : {8, 64}) {
        double ns = gpu_ns(3, [&] { add_to_one_address<<<blocks, THREADS>>>((Number*)scratch, rounds); });
        report(probe, size_t(rounds) * blocks * THREADS / 32, ns);
    }
}
