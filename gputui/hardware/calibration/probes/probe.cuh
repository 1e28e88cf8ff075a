// What every probe uses: the GPU's sizes, scratch memory, three stopwatches and a way to report.
#pragma once
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call) check(call, #call)

constexpr size_t KB = 1 << 10, MB = 1 << 20;
constexpr int THREADS = 256;

cudaDeviceProp gpu;
char* scratch;
size_t scratch_size;

void check(cudaError_t status, const char* call) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "%s: %s\n", call, cudaGetErrorString(status));
    exit(1);
}

// One line: what was probed, how much of it, and the result. All arithmetic on these is left to Python.
void report(const char* probe, size_t amount, double result) { printf("%s %zu %.0f\n", probe, amount, result); }

void wait_for_gpu() {
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
}

int blocks_to_fill_gpu() { return gpu.multiProcessorCount * (gpu.maxThreadsPerMultiProcessor / THREADS); }

__device__ size_t thread_number() { return blockIdx.x * size_t(blockDim.x) + threadIdx.x; }

__global__ void empty() {}

__global__ void spin(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {}
}

template <class Sample> double median(int runs, Sample sample) {
    std::vector<double> samples;
    while (runs--) samples.push_back(sample());
    std::sort(samples.begin(), samples.end());
    return samples[samples.size() / 2];
}

template <class Work> double wall_ns(Work work) {
    auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

// How long `work` keeps the host, when the GPU is idle.
template <class Work> double host_ns(int runs, Work work) {
    return median(runs, [&] { return wait_for_gpu(), wall_ns(work); });
}

// How long `work` keeps the GPU. It is queued behind a spinning kernel, so that the host's pace does not count.
template <class Work> double gpu_ns(int runs, Work work) {
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    double ns = median(runs, [&] {
        spin<<<1, 1>>>(500000);
        cudaEventRecord(start);
        work();
        cudaEventRecord(stop);
        wait_for_gpu();
        float ms;
        CHECK(cudaEventElapsedTime(&ms, start, stop));
        return ms * 1e6;
    });
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    return ns;
}

__device__ long long counted_cycles;

// What the last kernel left in `counted_cycles`.
double cycles_counted() {
    long long cycles;
    wait_for_gpu();
    CHECK(cudaMemcpyFromSymbol(&cycles, counted_cycles, sizeof cycles));
    return double(cycles);
}
