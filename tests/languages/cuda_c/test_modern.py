"""Libraries, graphs, launches from kernels and several GPUs: what the user is shown, and what is refused."""

import json

import pytest

from gputui.profile.saved import read_profile
from gputui.tui.panes.timeline.lanes import lanes_of

BLAS = """#include <cublas_v2.h>
    __global__ void fill(float* x) { x[threadIdx.x] = 1; }
    int main(int count, char**) {
        cublasHandle_t h; cublasCreate(&h); float *x, *y, two = 2; cudaMalloc(&x, 256); cudaMalloc(&y, 256);
        cudaStream_t s; cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking); fill<<<1, 64>>>(x);
        %s
        cudaDeviceSynchronize(); cudaFree(x); cudaFree(y);
    }
"""


@pytest.fixture
def profiled(gputui, write_program, tmp_path):
    def profile(text, *flags, name="program.cu"):
        done = gputui("prof", *flags, "--json", tmp_path / "profile.json", write_program(text, name))
        return done, read_profile(str(tmp_path / "profile.json"))

    return profile


def errors_of(checked):
    return [(each["kind"], each["lines"]) for each in checked.errors]


def test_a_routine_is_labelled_as_an_estimate(profiled):
    done, profile = profiled(BLAS % "cublasSscal(h, 64, &two, x, 1);", "--print-gpu-trace")
    assert "cublasSscal [cuBLAS estimate]" in done.stderr
    assert [(each.library, each.is_estimate, each.place.line) for each in profile.launches] == [
        ("", False, 5),
        ("cuBLAS", True, 6),
    ]


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        ("cublasSetStream(h, s); cublasSscal(h, 64, &two, x, 1);", "race-global", "cublasSscal (line 6) writes"),
        ("cublasScopy(h, 64, y, 1, x, 1);", "uninitialized-global", "that cublasScopy reads"),
        ("cublasSscal(h, 65, &two, x, 1);", "out-of-bounds", "cublasSscal's x spans 260 bytes"),
        ("cublasSscal(h, 1, &two, &two, 1);", "host-pointer-on-device", "cublasSscal's x is in host memory"),
        ("cublasSger(h, 4, 4, &two, x, 1, x, 1, x, 3);", "library-error", "leading dimension of A is 3"),
    ],
)
def test_the_checker_sees_into_a_routine(check_text, call, kind, words):
    [error] = check_text("program.cu", BLAS % call).errors
    assert error["kind"] == kind and 6 in error["lines"] and words in error["message"]


def test_a_routine_that_we_lack_is_refused_only_if_reached(gputui, write_program):
    program = write_program(BLAS % "if (count > 1 && cublasSsbmv(h, 1, 2) != CUBLAS_STATUS_SUCCESS) return 9;", "a.cu")
    assert gputui("run", program).returncode == 0
    reached = gputui("run", program, "now")
    assert (
        reached.returncode == 1 and "a.cu:6: error: Not supported" in reached.stderr and "cublasSsbmv" in reached.stderr
    )


def test_an_instruction_that_we_lack_is_refused_only_if_launched(gputui, write_program):
    text = """__global__ void k() {
        asm volatile("wgmma.fence.sync.aligned;"); }
        int main(int count, char**) { if (count > 1) k<<<1, 32>>>(); }"""
    program = write_program(text, "a.cu")
    assert gputui("run", program).returncode == 0
    reached = gputui("run", program, "now")
    assert reached.returncode == 1 and "a.cu:2: error" in reached.stderr and "wgmma.fence" in reached.stderr


def test_thrusts_costs_and_faults_are_laid_on_the_calling_line(profiled):
    done, profile = profiled("""#include <thrust/device_vector.h>
        int main() {
            thrust::device_vector<int> x(4096, 1);
            thrust::fill(x.begin(), x.end() + (1 << 21), 2);
        }""")
    first = profile.launches[0]
    assert (first.signature, first.place.line) == ("cub::static_kernel", 3)
    assert [(line.place.line, line.share) for line in first.analysis.lines] == [(3, 1)]
    assert "program.cu:4: error: In static_kernel" in done.stderr


@pytest.mark.slow
def test_thrust_runs_when_built_for_an_older_gpu(gputui, write_program):
    text = """#include <stdio.h>
        #include <thrust/device_vector.h>
        #include <thrust/remove.h>
        int main() {
            thrust::device_vector<int> x(100, 1);
            x[7] = 2;
            printf("%d", int(thrust::remove(x.begin(), x.end(), 1) - x.begin()));
        }"""
    done = gputui("run", "-arch=sm_70", write_program(text, "a.cu"))
    assert (done.returncode, done.stdout) == (0, "1"), done.stderr


NESTED = """#include <stdio.h>
    __global__ void leaf(int* x) { x[threadIdx.x] += 1; }
    __global__ void top(int* x) { leaf<<<1, 32>>>(x); cudaDeviceSynchronize(); printf("%d\\n", x[31]); }
    int main() { int* x; cudaMalloc(&x, 128); cudaMemset(x, 0, 128); top<<<1, 1>>>(x); cudaDeviceSynchronize(); }
"""


def test_children_lie_under_their_parent(profiled):
    done, profile = profiled(NESTED, "--print-gpu-trace")
    [parent], [child] = profile.launches, profile.device_launches
    assert done.stdout == "1\n" and "dropped-name" in done.stderr and "> leaf(int*)" in done.stderr
    assert parent.start < child.start and child.start + child.ns <= parent.start + parent.ns + 1
    assert [lane.name for lane in lanes_of(profile)][2:4] == ["Stream 7", " Depth 1"]


WMMA = """#include <mma.h>
    using namespace nvcuda::wmma;
    __global__ void k(half* x, float* y) {
        fragment<matrix_a, 16, 16, 16, half, row_major> a; fragment<matrix_b, 16, 16, 16, half, col_major> b;
        fragment<accumulator, 16, 16, 16, float> c; fill_fragment(c, 0);
        load_matrix_sync(a, x, 16); load_matrix_sync(b, x, 16); mma_sync(c, a, b, c);
        store_matrix_sync(y, c, 16, mem_row_major); }
    int main() { half* x; float* y; cudaMalloc(&x, 512); cudaMalloc(&y, 1024); cudaMemset(x, 0, 512);
        k<<<1, %d>>>(x, y); cudaFree(x); cudaFree(y); }
"""


@pytest.mark.parametrize(
    ("text", "device", "what"), [(NESTED, "c2050", "launches from device code"), (WMMA % 32, "p100", "tensor cores")]
)
def test_an_older_device_refuses_what_it_lacks(gputui, write_program, text, device, what):
    done = gputui("run", "--device", device, write_program(text, "a.cu"))
    assert done.returncode == 1 and f"has no {what}" in done.stderr


def test_a_product_needs_a_whole_warp(check_text):
    assert errors_of(check_text("a.cu", WMMA % 32)) == []
    assert ("warp-mask", [6]) in errors_of(check_text("a.cu", WMMA % 16))


@pytest.mark.parametrize("wait", ["__pipeline_wait_prior(0);", ""])
def test_a_read_before_the_wait_is_found(check_text, wait):
    text = f"""#include <cuda_pipeline.h>
        __global__ void k(int* x) {{ __shared__ int tile[32];
            __pipeline_memcpy_async(tile + threadIdx.x, x + threadIdx.x, 4); __pipeline_commit(); {wait}
            x[threadIdx.x] = tile[threadIdx.x] + 1; }}
        int main() {{ int* x; cudaMalloc(&x, 128); cudaMemset(x, 0, 128); k<<<1, 32>>>(x); cudaFree(x); }}"""
    assert errors_of(check_text("a.cu", text)) == ([] if wait else [("race-shared", [4])])


def test_a_graph_saves_what_it_saved_on_the_gpu(profiled):
    """An H100 took 394 us for a hundred launches, and 104 us for the same as a graph."""
    _, profile = profiled("""__global__ void k() {}
        int main() { cudaStream_t s; cudaGraph_t g; cudaGraphExec_t e; cudaStreamCreate(&s); k<<<1, 1, 0, s>>>();
            for (int round = 0; round < 2; round++) {
                cudaStreamSynchronize(s);
                if (round) cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
                for (int i = 0; i < 100; i++) k<<<1, 1, 0, s>>>();
            }
            cudaStreamEndCapture(s, &g); cudaGraphInstantiate(&e, g); cudaGraphLaunch(e, s);
            cudaStreamSynchronize(s); }""")
    spans = [run[-1].start + run[-1].ns - run[0].start for run in (profile.launches[1:101], profile.launches[101:])]
    assert len(profile.launches) == 201 and spans[0] > 394e3 * 0.8 and spans[1] == pytest.approx(104e3, rel=0.3)


TWO = """#include <stdio.h>
    __device__ int mark;
    __global__ void add(int* x, int n) { mark += n; x[blockIdx.x * 256 + threadIdx.x] += mark; }
    int main() { int *x[2], got, count; cudaGetDeviceCount(&count);
        for (int gpu = 0; gpu < 2; gpu++) {
            cudaSetDevice(gpu); cudaMalloc(&x[gpu], 4 << 20); cudaMemset(x[gpu], 0, 4 << 20); }
        for (int gpu = 0; gpu < 2; gpu++) { cudaSetDevice(gpu); add<<<1, 1>>>(x[gpu], 1 + gpu); }
        cudaSetDevice(0); cudaDeviceSynchronize(); cudaSetDevice(1); %s
        cudaMemcpy(&got, x[1], 4, cudaMemcpyDeviceToHost);
        printf("%%d %%d %%s\\n", count, got, cudaGetErrorName(cudaGetLastError())); }
"""


def test_each_gpu_has_its_own_variables_memory_and_lane(profiled):
    done, profile = profiled(TWO % "cudaMemcpyPeer(x[1] + 1, 1, x[0], 0, 1 << 20);", "--gpus", 2)
    assert done.stdout == "2 2 cudaSuccess\n" and [each.gpu for each in profile.launches] == [0, 1]
    assert {"GPU 0 s7", "GPU 1 s8", "Copy PtoP"} <= {lane.name for lane in lanes_of(profile)}


@pytest.mark.parametrize("access", ["cudaDeviceEnablePeerAccess(0, 0);", ""])
def test_a_kernel_needs_access_to_a_peers_memory(profiled, access):
    done, profile = profiled(TWO % f"{access} add<<<1, 1>>>(x[0], 0);", "--gpus", 2)
    assert done.stdout.split()[-1] == ("cudaSuccess" if access else "cudaErrorIllegalAddress")
    assert [each.kind for each in profile.findings] == ([] if access else ["wrong-gpu"])


def test_a_missing_gpu_points_to_the_option(gputui, write_program):
    assert "--gpus N" in gputui("run", write_program(TWO % "", "a.cu")).stderr


def test_numba_uses_several_gpus(profiled, tmp_path):
    text = """
        import numpy as np
        from numba import cuda

        @cuda.jit
        def add(x):
            x[cuda.grid(1)] += 1

        arrays = []
        for gpu in cuda.gpus:
            with gpu:
                arrays.append(cuda.to_device(np.full(32, gpu.id)))
                add[1, 32](arrays[-1])
                cuda.synchronize()
        arrays[0].copy_to_device(arrays[2])
        print(cuda.get_current_device().id, cuda.select_device(1).id, [int(each.copy_to_host()[0]) for each in arrays])
    """
    done, _ = profiled(text, "--gpus", 3, name="program.py")
    document = json.loads((tmp_path / "profile.json").read_bytes())
    assert done.stdout == "0 1 [3, 2, 3]\n" and [each["gpu"] for each in document["launches"]] == [0, 1, 2]
    assert "PtoP" in {each["direction"] for each in document["copies"]}
