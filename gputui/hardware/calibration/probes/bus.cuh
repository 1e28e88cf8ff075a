// What crosses the bus: copies, mapped and managed memory, and printf.
#pragma once
#include <cstring>

#include "memory.cuh"

void probe_copies() {
    size_t most = std::min(64 * MB, scratch_size);
    std::vector<char> pageable(most, 1);
    char* pinned;
    CHECK(cudaMallocHost(&pinned, most));
    memset(pinned, 1, most);
    for (size_t bytes : {most / 8, most}) {
        auto copy_ns = [&](void* to, void* from) {
            return host_ns(7, [&] { CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDefault)), wait_for_gpu(); });
        };
        report("to_device_pinned_ns", bytes, copy_ns(scratch, pinned));
        report("to_host_pinned_ns", bytes, copy_ns(pinned, scratch));
        report("to_device_pageable_ns", bytes, copy_ns(scratch, pageable.data()));
        report("to_host_pageable_ns", bytes, copy_ns(pageable.data(), scratch));
    }
    report("copy_call_ns", 1, host_ns(201, [&] { cudaMemcpyAsync(scratch, pinned, 4, cudaMemcpyHostToDevice); }));
    wait_for_gpu();
    if (gpu.unifiedAddressing) probe_latency<false>("bus_cycles", pinned, 8192, false);
    CHECK(cudaFreeHost(pinned));
}

__global__ void increment(float* data) { data[thread_number()] += 1; }

void probe_migration() {
    if (!gpu.concurrentManagedAccess) return;  // Such a system moves managed memory before the launch, without faults.
    for (size_t bytes : {64 * KB, 16 * MB}) {
        report("migration_ns", bytes, median(5, [&] {
                   float* managed;
                   CHECK(cudaMallocManaged(&managed, bytes));
                   memset(managed, 0, bytes);
                   double ns =
                       gpu_ns(1, [&] { increment<<<unsigned(bytes / sizeof(float) / THREADS), THREADS>>>(managed); });
                   CHECK(cudaFree(managed));
                   return ns;
               }));
    }
}

__global__ void print_blank() { printf("%c", ' '); }

void probe_printf() {
    for (int threads : {1, 1024}) report("printf_ns", threads, gpu_ns(5, [&] { print_blank<<<1, threads>>>(); }));
}
