"""Kernels that wait for the host, for another stream or for the clock."""

import pytest

HEAD = """#include <cstdio>
__global__ void wait(volatile int *f) { int spins = 0; while (!f[0]) spins++; f[1] = 7 + (spins < 0); }
__global__ void stuck(volatile int *f) { while (!f[0]) {} }
__global__ void twice(volatile int *f) { f[1] *= 2; }
__global__ void set(volatile int *f) { f[0] = 1; }
__global__ void echo(volatile int *f) { for (int n = 1; n <= 3; n++) { while (f[0] != n) {} f[1] = n; } }
__global__ void bounded(volatile int *f, long long cycles) {
    for (long long start = clock64(); !f[0] && clock64() - start < cycles;) {}
    f[1] = f[0] ? 1 : -1;
}
int main() {
    int *p, *d, h = 0, one = 1;
    cudaHostAlloc(&p, 8, cudaHostAllocMapped), cudaMalloc(&d, 8), cudaMemset(d, 0, 8);
    volatile int *f = p;
    f[0] = f[1] = 0;
    cudaStream_t a, b;
    cudaStreamCreateWithFlags(&a, cudaStreamNonBlocking), cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking);
"""
TAIL = r"""
    auto e = cudaDeviceSynchronize();
    printf("%s %d\n", cudaGetErrorName(e), f[1] + h);
    cudaFreeHost(p), cudaFree(d);
}"""
FETCH = "cudaDeviceSynchronize(); cudaMemcpy(&h, d + 1, 4, cudaMemcpyDeviceToHost);"
CASES = {
    "later work keeps its order": ("wait<<<1, 32>>>(f); twice<<<1, 1>>>(f); h = cudaStreamQuery(0); f[0] = 1;", 614),
    "the two talk with no call": (
        "echo<<<1, 1>>>(f); for (int n = 1; n <= 3; n++) { f[0] = n; while (f[1] != n) {} }",
        3,
    ),
    "another stream's kernel": (f"wait<<<1, 1, 0, a>>>(d); set<<<1, 1, 0, b>>>(d); {FETCH}", 7),
    "another stream's copy": (
        f"wait<<<1, 1, 0, a>>>(d); cudaMemcpyAsync(d, &one, 4, cudaMemcpyDefault, b); {FETCH}",
        7,
    ),
    "the flag comes before the timeout": ("bounded<<<1, 1>>>(f, 1e11); f[0] = 1;", 1),
    "a minute's timeout runs out": ("bounded<<<1, 1>>>(f, 1e11);", -1),
}


@pytest.mark.parametrize("case", CASES)
def test_the_wait_ends_as_on_a_gpu(gputui, write_program, case):
    body, answer = CASES[case]
    done = gputui("run", "--timeout", 100, write_program(HEAD + body + TAIL, "a.cu"))
    assert done.stdout == f"cudaSuccess {answer}\n", done.stderr


@pytest.mark.parametrize("flag", ["f", "d"])
def test_a_flag_that_nobody_sets_is_a_deadlock(gputui, write_program, flag):
    done = gputui("run", "--timeout", 100, write_program(f"{HEAD}stuck<<<2, 64>>>({flag});{TAIL}", "a.cu"))
    assert done.stdout == "cudaErrorLaunchTimeout 0\n"
    assert done.stderr.count("a.cu:3: error") == 1 and "[deadlock]" in done.stderr


def test_the_checker_lets_the_host_watch_a_flag(check_text):
    assert check_text("a.cu", HEAD + CASES["the two talk with no call"][0] + TAIL) == (0, "cudaSuccess 3\n", [])


def test_python_can_release_a_kernel_and_its_time_includes_the_wait(gputui, write_program):
    program = write_program("""
        import time
        import numpy as np
        from numba import cuda

        @cuda.jit
        def wait(flag):
            while cuda.atomic.add(flag, 0, 0) == 0:
                pass
            flag[1] = 7

        flag, start, end = cuda.mapped_array(2, np.int32), cuda.event(), cuda.event()
        wait.compile("(int32[::1],)")
        start.record()
        wait[1, 1](flag)
        end.record()
        time.sleep(0.2)
        flag[0] = 1
        end.synchronize()
        print(flag[1], start.elapsed_time(end) > 100)
    """)
    assert gputui("run", "--timeout", 100, program).stdout == "7 True\n"
