// What a program's first calls cost. It stands apart because loading the other probes' code would take far longer.
#include "probe.cuh"

int main() {
    report("context_ns", 1, wall_ns([] { CHECK(cudaFree(nullptr)); }));
    report("first_launch_ns", 1, wall_ns([] { empty<<<1, 1>>>(); }));
    wait_for_gpu();
}
