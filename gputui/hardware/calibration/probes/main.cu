// Runs the probes on the first visible GPU. No kernel lasts long enough to upset a display's watchdog.
#include "bus.cuh"
#include "host.cuh"
#include "memory.cuh"
#include "query.cuh"
#include "sm.cuh"

// Large enough that the L2 is of no help, and small enough to leave most of a laptop's memory alone.
size_t choose_scratch_size() {
    size_t free_bytes, total, l2 = gpu.l2CacheSize;
    CHECK(cudaMemGetInfo(&free_bytes, &total));
    size_t size = std::min(std::max(256 * MB, 20 * l2), free_bytes / 2) / MB * MB;
    if (size >= std::max(32 * MB, 4 * l2)) return size;
    fprintf(stderr, "only %zu MB of the GPU's memory are free\n", free_bytes / MB);
    exit(1);
}

int main() {
    CHECK(cudaGetDeviceProperties(&gpu, 0));
    query();
    scratch_size = choose_scratch_size();
    probe_allocation();
    CHECK(cudaMalloc(&scratch, scratch_size));
    CHECK(cudaMemset(scratch, 0, scratch_size));

    probe_clock();
    probe_pipe<float>("fp32_ns");
    probe_pipe<double>("fp64_ns");
    probe_sm_latencies();
    probe_blocks();

    probe_dram();
    probe_l2_rate<false>("l2_read_ns");
    probe_l2_rate<true>("l2_write_ns");
    probe_l2_capacity();
    probe_memory_latencies();
    probe_atomics<int>("atomic_ns");
    probe_atomics<float>("float_atomic_ns");

    probe_copies();
    probe_migration();
    probe_printf();

    probe_calls();
    probe_waking("spinning_wait_ns", cudaEventDefault);
    probe_waking("blocking_wait_ns", cudaEventBlockingSync);
}
