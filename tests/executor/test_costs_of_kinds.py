"""Kinds of kernel whose cost needs a rule of its own. Times from hardware are in microseconds."""

import json

import pytest

from gputui.executor.host_pages import CAN_TELL


@pytest.fixture
def profile_of(gputui, write_program, tmp_path):
    def profile(kernels, host, *flags):
        main = "int main() { int *a, *b; cudaMalloc(&a, 1 << 26), cudaMalloc(&b, 1 << 26);"
        program = write_program(f"{kernels}\n{main} {host} cudaDeviceSynchronize(); }}", "a.cu")
        done = gputui("prof", *flags, "--json", tmp_path / "p.json", program)
        assert done.returncode == 0, done.stderr
        return json.loads((tmp_path / "p.json").read_text()) | {"said": done.stderr}

    return profile


def times(profile):
    return [launch["ns"] / 1000 for launch in profile["launches"]]


TURNS = """
__global__ void retry(int *c) { int seen = *c, was; do seen = atomicCAS(c, was = seen, was + 3); while (seen != was); }
__global__ void lock(int *c) {
    if (threadIdx.x) return;
    while (atomicCAS(c, 0, 1)) {}
    ((volatile int *)c)[64] += 1, __threadfence(), atomicExch(c, 0);
}
__global__ void relay(volatile int *flags) {
    int before = 1;
    if (threadIdx.x == 0) {
        while (blockIdx.x && !(before = flags[blockIdx.x])) {}
        flags[blockIdx.x + 1] = before + 1;
    }
}
__global__ void in_shared(int *out) {
    __shared__ int c;
    c = 0, __syncthreads();
    int seen = c, was;
    do seen = atomicCAS(&c, was = seen, was + 3); while (seen != was);
    __syncthreads(), out[blockIdx.x] = c;
}"""


def test_threads_that_take_turns_take_as_long_as_on_an_h200(profile_of):
    launches = "retry<<<16, 256>>>(a); lock<<<256, 256>>>(b); lock<<<2048, 256>>>(b); relay<<<2048, 256>>>(b + 99);"
    modelled = times(profile_of(TURNS, f"{launches} in_shared<<<132, 1024>>>(a);"))
    assert all(0.5 < ours / real < 2 for ours, real in zip(modelled, (2497, 166, 3382, 521, 520), strict=True)), (
        modelled
    )


LARGE = """
#define AT(stride) (blockIdx.x * 256 + threadIdx.x) * stride
template <int Stride> __global__ void copy(const int *a, int *b) { b[AT(Stride)] = a[AT(Stride)]; }
__global__ void flip(const int *a, int *b) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    b[y * 2048 + x] = %s;
}"""


def test_a_sample_gives_the_whole_launchs_time(profile_of):
    launches = "copy<1><<<65536, 256>>>(a, b); copy<1><<<4096, 256>>>(a, b); copy<1><<<4096, 256>>>(a, b);"
    launches += "copy<8><<<8192, 256>>>(a, b); flip<<<dim3(128, 128), dim3(16, 16)>>>(a, b);"
    whole, sampled = (times(profile_of(LARGE % "a[x * 2048 + y]", launches, *flags)) for flags in ([], ["--sample"]))
    assert sampled == pytest.approx(whole, rel=0.15)


def test_ldg_speeds_a_transpose_on_kepler(profile_of):
    launch = "flip<<<dim3(128, 128), dim3(16, 16)>>>(a, b);"
    loads = "a[x * 2048 + y]", "__ldg(a + x * 2048 + y)"
    plain, cached = (times(profile_of(LARGE % load, launch, "--device", "k40"))[0] for load in loads)
    assert plain > 1.5 * cached


@pytest.mark.parametrize(("device", "sms", "mhz"), [("a100", 108, 1410), ("t4", 40, 1590)])
def test_an_sm_does_64_integer_multiply_adds_a_cycle(profile_of, device, sms, mhz):
    kernel = """__global__ void k(unsigned *out) { unsigned a = threadIdx.x, b = 1, c = 2, d = 3;
        for (int i = 0; i < 1024; i++) a = a * a + b, b = b * b + c, c = c * c + d, d = d * d + a;
        *out = a + b + c; }"""
    (modelled,) = times(profile_of(kernel, f"k<<<{sms * 4}, 256>>>((unsigned *)a);", "--device", device))
    assert modelled == pytest.approx(1024 * 4096 / 64 / mhz, rel=0.25)


def test_wide_stores_are_not_shared_between_lanes_as_loads_are(profile_of):
    kernel = """__global__ void k(float *io) { __shared__ float s[128]; float mine[4];
        *(float4 *)&s[threadIdx.x / 2 * 4] = *(float4 *)io; __syncthreads();
        *(float4 *)&mine[0] = *(float4 *)&s[threadIdx.x / 4 * 4];
        io[threadIdx.x] = mine[0] * mine[1] + mine[2] * mine[3]; }"""
    counters = profile_of(kernel, "k<<<1, 32>>>((float *)a);")["launches"][0]["counters"]
    assert [counters[f"shared_{way}_{what}"] for way in ("store", "load") for what in ("requests", "wavefronts")] == [
        1,
        4,
        1,
        2,
    ]


def test_a_debug_build_keeps_a_small_branch(profile_of):
    kernel = (
        "__global__ void k(int *a) "
        "{ int x = 0, y = 0; if (threadIdx.x % 2) x = 1; else y = 2; a[threadIdx.x] = x + y; }"
    )
    built = (profile_of(kernel, "k<<<1, 64>>>(a);", *flags)["launches"][0] for flags in ([], ["-G"]))
    assert [launch["counters"]["divergent_branches"] for launch in built] == [0, 2]


BUMP = "__global__ void bump(volatile int *m) { m[blockIdx.x << 14] += 1; }"
MANAGED = """volatile int *m; cudaMallocManaged(&m, 1 << 20); for (int i = 0; i < 1 << 18; i++) m[i] = 1;
    bump<<<2, 1>>>(m); bump<<<16, 1>>>(m); cudaDeviceSynchronize(); m[0] %s; bump<<<16, 1>>>(m);"""


@pytest.mark.parametrize(
    "use", ["= 7", pytest.param("+ 0", marks=pytest.mark.skipif(not CAN_TELL, reason="needs Linux"))]
)
def test_managed_memory_moves_by_the_page(profile_of, use):
    profile = profile_of(BUMP, MANAGED % use)
    assert [profile["migrations"][way]["bytes"] >> 16 for way in ("to_device", "to_host")] == [2 + 14 + 1, 1]
    assert "Unified Memory profiling result" in profile["said"]


def test_before_pascal_it_moves_at_the_launch(profile_of):
    profile = profile_of(BUMP, MANAGED % "= 7", "--device", "k40")
    assert max(times(profile)) < 10 and profile["migrations"]["to_device"]["largest"] == 1 << 20


WINDOW = """
template <int N> __global__ void window(const int *in, int *out, int n) {
    int w[N] = {}, sum = 0;
    for (int k = 0; k < N && k < n; k++) w[k] = in[threadIdx.x + 64 * k];
    for (int k = 1; k < N; k++) sum += w[k] * w[k - 1];
    out[threadIdx.x] = sum;
}"""


def test_a_loop_that_may_end_early_leaves_its_array_in_registers(profile_of):
    """As nvcc 13.0 does."""
    profile = profile_of(WINDOW, "window<5><<<1, 32>>>(a, b, 4), window<25><<<1, 32>>>(a, b, 20);")
    counters = [launch["counters"] for launch in profile["launches"]]
    assert [(each["global_load_requests"], each["local_store_requests"]) for each in counters] == [(4, 0), (20, 0)]
