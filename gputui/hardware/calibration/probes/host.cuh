// What the driver costs the host.
#pragma once
#include "probe.cuh"

void probe_calls() {
    cudaEvent_t event;
    CHECK(cudaEventCreate(&event));
    report("idle_sync_ns", 1, host_ns(1001, [] { cudaDeviceSynchronize(); }));
    report("launch_ns", 1, host_ns(1001, [] { empty<<<1, 1>>>(); }));
    report("launch_and_sync_ns", 1, host_ns(1001, [] { empty<<<1, 1>>>(), cudaDeviceSynchronize(); }));
    report("event_record_ns", 1, host_ns(1001, [&] { cudaEventRecord(event); }));
    report("event_pair_ns", 1, gpu_ns(101, [] {}));
    cudaEventDestroy(event);
}

void probe_waking(const char* probe, unsigned flags) {
    cudaEvent_t done;
    CHECK(cudaEventCreateWithFlags(&done, flags));
    for (size_t cycles : {20000, 40000000}) {
        auto wait = [&] { spin<<<1, 1>>>(cycles), cudaEventRecord(done), cudaEventSynchronize(done); };
        report(probe, cycles, host_ns(cycles < 1000000 ? 101 : 7, wait));
    }
    cudaEventDestroy(done);
}

// Must come before the scratch memory is taken, so that there is room.
void probe_allocation() {
    void* block;
    auto allocate = [&](size_t bytes) { return wall_ns([&] { CHECK(cudaMalloc(&block, bytes)); }); };
    auto release = [&] { return wall_ns([&] { CHECK(cudaFree(block)); }); };
    for (size_t bytes : {MB, std::min(256 * MB, scratch_size)}) {
        report("allocate_ns", bytes, median(15, [&] {
                   double ns = allocate(bytes);
                   return release(), ns;
               }));
        report("free_ns", bytes, median(15, [&] { return allocate(bytes), release(); }));
    }
    for (size_t bytes : {MB, 32 * MB}) {
        report("pin_ns", bytes, median(7, [&] {
                   double ns = wall_ns([&] { CHECK(cudaMallocHost(&block, bytes)); });
                   return cudaFreeHost(block), ns;
               }));
    }
}
