"""Overruns pass or fault where an H100 or an H200 let them, and those that pass are told and harm nothing."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gputui.executor.margins import Margins
from gputui.executor.memory import Memory
from gputui.executor.overruns import Overrun

PROGRAM = """#include <cstdio>
#include <cstdlib>
__global__ void in_global(volatile int *v, long long i, int *out) { v[i] = 5; *out = v[i]; }
__global__ void in_shared(long long i, int *out) { __shared__ volatile int s[64], t[32];
    t[0] = 0; s[i] = 5; *out = s[i] + t[0]; }
__global__ void in_local(long long i, int *out) { volatile int l[16]; l[i] = 5; *out = l[i]; }
int main(int, char **words) {
    int *out, *p, seen = 0;
    long long size = atoll(words[2]), i = atoll(words[3]) / 4;
    cudaMalloc(&out, 4);
    words[1][0] == 'm' ? cudaMallocManaged(&p, size) : cudaMalloc(&p, size);
    if (words[1][0] == 's') in_shared<<<1, 1>>>(i, out);
    else if (words[1][0] == 'l') in_local<<<1, 1>>>(i, out);
    else in_global<<<1, 1>>>(p, i, out);
    cudaError_t error = cudaMemcpy(&seen, out, 4, cudaMemcpyDeviceToHost);
    printf("%s %d", cudaGetErrorName(error), seen);
}"""
PASSED = [
    *(f"device 120 {offset}" for offset in (128, 1000000, 2097152, -8)),
    *("device 4000000 4000100", "managed 120 400000", "shared 4 -800", "shared 4 256", "local 4 400"),
]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    (path := tmp_path_factory.mktemp("overruns") / "a.cu").write_text(PROGRAM)
    return path


@pytest.mark.parametrize("words", PASSED)
def test_a_near_miss_is_a_warning_and_an_error_under_the_checker(gputui, program, words):
    done = gputui("run", program, *words.split())
    assert (done.returncode, done.stdout) == (0, "cudaSuccess 5")
    assert done.stderr.count(": warning: ") == 1 and "gputui check" in done.stderr and "[out-of-bounds]" in done.stderr
    assert gputui("check", program, *words.split()).returncode == 1


@pytest.mark.parametrize("words", ["device 4194304 4194304", "device 120 30000000", "shared 4 1200", "shared 4 -2000"])
def test_a_wild_access_faults(gputui, program, words):
    done = gputui("run", program, *words.split())
    assert done.stdout == "cudaErrorIllegalAddress 0" and ": error: " in done.stderr


def test_workers_that_overrun_together_share_one_margin(monkeypatch):
    """Otherwise the first would be left to write in freed memory."""
    margins, memory, both = Margins(), Memory(), threading.Barrier(2)
    overrun, zeros = Overrun(memory.allocate(120, "device"), -8), np.zeros

    def zeros_once_both_ask(*arguments):
        made = zeros(*arguments)
        both.wait(10)
        return made

    monkeypatch.setattr(np, "zeros", zeros_once_both_ask)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: margins.region_for(overrun, 4, None), range(2))
    assert first.host == second.host
