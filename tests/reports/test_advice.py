"""Each mistake gets its advice at its line, and the cure gets none."""

import textwrap

import pytest
from msgspec.structs import replace

from gputui.device.catalog import load_device
from gputui.files.source import Source
from gputui.profile.analysis import Bottleneck
from gputui.profile.bottlenecks import EXPLANATIONS
from gputui.reports.advice import advice_lines, advise
from gputui.reports.listing import line_costs, listing_lines
from gputui.reports.resources import resource_lines, resources
from gputui.runtime.settings import Settings
from gputui.worker.languages import CUDA_C, PYTHON
from gputui.worker.messages import Job
from gputui.worker.process import Worker
from gputui.worker.run import Run

KERNELS = Source(
    "kernels.cu",
    """\
#define I (blockIdx.x * blockDim.x + threadIdx.x)
#define REPEAT for (int k = 0; k < 64; k++)
__constant__ float table[64];
__global__ void rows(float *a) { a[I] = 1; }
__global__ void columns(float *a) { a[I % 1024 * 1024 + I / 1024] = 1; }
template <int STEP> __global__ void banks(float *a) {
    __shared__ volatile float tile[1200];
    tile[threadIdx.x % 32 * STEP] = 1;
    float sum = 0;
    REPEAT sum += tile[threadIdx.x % 32 * STEP + k];
    a[I] = sum;
}
__global__ void one_counter(float *a) { atomicAdd(a, I); }
__global__ void own_counter(float *a) { atomicAdd(a + I, 1); }
__global__ void scattered(float *a) { float x = 0; REPEAT x += table[(threadIdx.x + k) % 64]; a[I] = x; }
__global__ void broadcast(float *a) { float x = 0; REPEAT x += table[k]; a[I] = x; }
__global__ void mixed(float *a) { float x = a[I]; REPEAT x = x * 0.3 + 0.1; a[I] = x; }
__global__ void single(float *a) { float x = a[I]; REPEAT x = x * 0.3f + 0.1f; a[I] = x; }
__global__ void doubles(double *a) { double x = a[I]; REPEAT x = x * 0.3 + 0.1; a[I] = x; }
__global__ void divides(float *a, int n) { int x = I; REPEAT x += x / (n + k); a[I] = x; }
__global__ void lone(float *a) { for (int i = I; i < 1 << 18; i += blockDim.x) a[i] += 1; }
__global__ void narrow(float *a) { a[I] = 1; }
__global__ void diverges(float *a) { float x = a[I]; if (I % 32 == 0) REPEAT x = sinf(x); a[I] = x; }
int main() {
    float *a;
    cudaMalloc(&a, 4 << 20);
    cudaMemset(a, 0, 4 << 20);
    rows<<<4096, 256>>>(a);
    columns<<<4096, 256>>>(a);
    banks<32><<<1024, 256>>>(a);
    banks<33><<<1024, 256>>>(a);
    one_counter<<<1024, 256>>>(a);
    own_counter<<<1024, 256>>>(a);
    scattered<<<1024, 256>>>(a);
    broadcast<<<1024, 256>>>(a);
    mixed<<<1024, 256>>>(a);
    single<<<1024, 256>>>(a);
    doubles<<<1024, 256>>>((double *)a);
    divides<<<1024, 256>>>(a, 7);
    lone<<<1, 256>>>(a);
    narrow<<<65536, 4>>>(a);
    diverges<<<1024, 256>>>(a);
}
""",
)
PYTHON_START = """\
import time, numpy as np
from numba import cuda
@cuda.jit
def slow(a):
    for i in range(cuda.grid(1), a.size, cuda.gridsize(1)): a[i] += 1
@cuda.jit
def tiny(a): a[0] = 1
host = np.zeros(1 << 18, np.float32)
a = cuda.to_device(host)
"""


def profile_of(source, **settings):
    worker = Worker(CUDA_C if source.path.endswith(".cu") else PYTHON, captured=True)
    *_, finished = Run(worker, Job(source, Settings(device=load_device("h100"), **settings), timeout=300))
    assert finished.status == 0
    return finished.profile


def host_mistakes(profile):
    return {each.kind: each.place.line for each in advise(profile) if not each.kernel}


def python_mistakes(text):
    """Lines count from the start of `text`."""
    found = host_mistakes(profile_of(Source("host.py", PYTHON_START + textwrap.dedent(text))))
    return {kind: line - PYTHON_START.count("\n") for kind, line in found.items()}


@pytest.fixture(scope="module")
def profile():
    return profile_of(KERNELS)


def test_only_the_slow_kernels_get_remedies(profile):
    assert {
        (each.kernel.partition("(")[0], each.kind, each.place.line) for each in advise(profile) if not each.is_verdict
    } == {
        ("columns", "uncoalesced", 5),
        ("void banks<32>", "bank-conflicts", 10),
        ("one_counter", "contended-atomics", 13),
        ("scattered", "scattered-constants", 15),
        ("mixed", "accidental-float64", 17),
        ("divides", "integer-division", 20),
        ("diverges", "divergence", 23),
        ("lone", "too-few-blocks", 40),
        ("narrow", "small-blocks", 41),
    }


def test_the_evidence_is_counted(profile):
    text = " ".join(" ".join(advice_lines(profile, None)).split())
    assert "32 sectors a request where 4 would do" in text
    assert "32 passes a request where 1 would do" in text
    assert "1 block leaves 131 of the 132 SMs idle" in text


def test_the_default_is_the_three_largest_gains(profile):
    gains = [each.gain for each in advise(profile)]
    assert gains == sorted(gains, reverse=True)
    lines = advice_lines(profile, 3)
    assert "modelled" in lines[0]
    assert sum(line.startswith("    Try:") for line in lines) == 3
    assert lines[-1].endswith("more with --print-advice.")


def test_every_limit_is_explained():
    assert set(EXPLANATIONS) == set(Bottleneck)


def test_the_listing_shows_lanes_sectors_and_conflicts(profile):
    lines = {(kernel.name, line.place.line): line for kernel in line_costs(profile) for line in kernel.lines}
    assert (lines["rows", 4].lanes, lines["rows", 4].store_sectors, lines["rows", 4].load_sectors) == (32, 4, None)
    assert lines["columns", 5].store_sectors == 32
    assert lines["narrow", 22].lanes == 4
    assert any("32.0x    10      REPEAT sum" in line for line in listing_lines(profile, KERNELS))


def test_a_listing_without_its_source_keeps_the_figures(profile):
    text = "\n".join(listing_lines(profile, None))
    assert "(cannot be read)" in text
    assert "32.0x    10" in text


def test_a_measured_profile_says_what_it_lacks(profile):
    measured = replace(profile, source="measured", launches=[replace(each, analysis=None) for each in profile.launches])
    assert advice_lines(measured, 3) == []
    for lines in (advice_lines(measured, None), listing_lines(measured, KERNELS), resource_lines(measured)):
        assert "measured profile" in lines[-1]


def test_a_register_cap_causes_spills():
    source = Source(
        "cap.cu",
        """__global__ void k(float *a, int n) {
            float x[40] = {};
            for (int i = 0; i < n; i++)
        #pragma unroll
                for (int j = 0; j < 40; j++) x[j] = x[j] * a[i + threadIdx.x] + x[(j + 1) % 40] + j;
        #pragma unroll
            for (int j = 0; j < 40; j++) a[512 + j] = x[j];
        }
        int main() { float *a; cudaMalloc(&a, 4096); cudaMemset(a, 0, 4096); k<<<528, 256>>>(a, 32); }""",
    )
    free, capped = profile_of(source), profile_of(source, max_registers=24)
    (before,), (after,) = resources(free), resources(capped)
    assert (before.spilled_bytes, after.registers, after.spilled_bytes) == (0, 24, 4 * (before.registers - 24))
    assert after.occupancy.warps_per_sm > before.occupancy.warps_per_sm
    assert "ptxas info    : Used 24 registers" in resource_lines(capped)
    assert "Register spills" in [each.title for each in advise(capped)]
    assert "Register spills" not in [each.title for each in advise(free)]


def test_careless_python():
    assert python_mistakes("""\
        start = time.time()
        slow[1, 1](a)
        stop = time.time()
        for _ in range(50): slow[256, 256](host)
        for _ in range(200):
            slow[256, 256](a)
            a.copy_to_host()
        """) == {"timed-first-call": 2, "unsynchronised-timing": 3, "implicit-copies": 4, "copies-in-a-loop": 7}


def test_a_read_that_starts_a_timing_or_follows_a_synchronise_is_fine():
    assert not python_mistakes("""\
        seed = time.time()
        slow[1, 1](a)
        start = time.time()
        slow[1, 1](a)
        cuda.synchronize()
        stop = time.time()
        """)


def test_many_tiny_kernels():
    assert python_mistakes("for _ in range(500): tiny[1, 1](a)") == {"launch-overhead": 1}


def test_c_clock_reads_are_placed_bounded_and_kept_only_while_profiling():
    text = """#include <time.h>
        #include <cuda_profiler_api.h>
        __global__ void k(float *a) { for (int i = 0; i < 1 << 18; i++) a[i] += 1; }
        int main() {
            float *a; cudaMalloc(&a, 1 << 20); cudaMemset(a, 0, 1 << 20);
            clock(); k<<<1, 1>>>(a); cudaDeviceSynchronize();
            cudaProfilerStart();
            clock_t start = clock();
            k<<<1, 1>>>(a);
            clock_t stop = clock();
            for (int i = 0; i < 5000; i++) clock();
        }"""
    profile = profile_of(Source("clock.cu", text), profile_from_start=False)
    assert host_mistakes(profile) == {"unsynchronised-timing": 10}
    assert (len(profile.launches), profile.clock_reads[0].place.line) == (1, 8)
    assert len(profile.clock_reads) <= 1000


def test_a_python_product_is_led_from_one_step_to_the_next():
    profile = profile_of(
        Source(
            "ladder.py",
            """\
import numpy as np
from numba import cuda, float32
@cuda.jit
def naive(a, b, c):
    x, y = cuda.grid(2)
    for k in range(a.shape[1]):
        c[y, x] += a[y, k] * b[k, x]
@cuda.jit
def summed(a, b, c):
    x, y = cuda.grid(2)
    total = float32(0)
    for k in range(a.shape[1]):
        total += a[y, k] * b[k, x]
    c[y, x] = total
a, b, c = (cuda.to_device(np.ones((512, 512), np.float32)) for _ in range(3))
naive[(32, 32), (16, 16)](a, b, c)
summed[(32, 32), (16, 16)](a, b, c)
""",
        )
    )
    found = {each.kernel: each for each in advise(profile) if each.kernel}
    assert {name: each.kind for name, each in found.items()} == {
        "naive": "global-accumulator",
        "summed": "repeated-loads",
    }
    assert "cuda.shared.array" in found["summed"].remedy
