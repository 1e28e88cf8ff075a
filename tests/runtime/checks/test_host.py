"""What the checker finds on the host's side. A line that a finding must name ends in a tag of its kind."""

import json
import re

import pytest

NUMBA = """
import numpy as np
from numba import cuda
@cuda.jit
def fill(a):
    a[cuda.grid(1)] = 1
@cuda.jit
def count(a):
    cuda.atomic.add(a, 0, 1)
@cuda.jit
def evens(a):
    a[2 * cuda.grid(1)] = 1
s, t, e = cuda.stream(), cuda.stream(), cuda.event()
d = cuda.to_device(np.zeros(64))
pinned, managed = cuda.pinned_array(64), cuda.managed_array(64)
"""
CUDA_C = """
#include <stdio.h>
__global__ void fill(int *a) { a[threadIdx.x] = 1; }
void show(void *h) { printf("%d", *(int *)h); }
int main() {
    int *d, *h, *m, plain[64];
    cudaStream_t s, t;
    cudaStreamCreate(&s);
    cudaStreamCreateWithFlags(&t, cudaStreamNonBlocking);
    cudaMalloc(&d, 256);
    cudaMallocHost(&h, 256);
    cudaMallocManaged(&m, 256);
    BODY
    cudaFree(d), cudaFreeHost(h), cudaFree(m);
}
"""
NUMBA_BUGS = """
fill[1, 64, s](d)  # race-global 1
fill[1, 64, t](d)  # race-global 1
cuda.synchronize()
d.copy_to_host(pinned, stream=s)  # race-global 2
print(pinned.sum())  # race-global 2
s.synchronize()
d.copy_to_device(pinned, stream=s)  # race-global 3
print(pinned[3])
pinned[3] = 2  # race-global 3
fill[1, 64](managed)  # race-global 4
print(managed[63])  # race-global 4
large = np.zeros(1 << 14)
with cuda.pinned(large):
    cuda.to_device(large, stream=s)  # race-global 5
    large[:] = 1  # race-global 5
try:
    fill[1, 2048](d)  # invalid-launch 1
except Exception:
    pass
"""
NUMBA_CORRECT = """
fill[1, 32, s](d[:32]), fill[1, 32, t](d[32:])
fill[1, 64](d)
evens[1, 32, s](d), evens[1, 32, t](d[1:])
cuda.synchronize()
count[1, 32, s](d), count[1, 32, t](d)
e.record(t), e.wait(s)
d.copy_to_host(pinned, stream=s)
managed[:] = 0
e.record(s), e.synchronize()
print(pinned[0])
fill[1, 32, s](managed[:32])
managed[32:] = 5
s.add_callback(lambda *_: print(managed[0]))
fill[1, 64, s](d)
d.copy_to_host(stream=s)
fill[1, 64, t](d)
"""
C_BUGS = """
    fill<<<1, 64>>>(d);  // race-global 1
    cudaMemcpyAsync(h, d, 256, cudaMemcpyDeviceToHost, t);  // race-global 1, race-global 2
    printf("%d", h[5]);  // race-global 2
    fill<<<1, 64, 0, s>>>(m);  // race-global 3
    m[1] = 2;  // race-global 3
    cudaMemcpy(plain, d, 260, cudaMemcpyDeviceToHost);  // out-of-bounds 1
    cudaMemcpy(plain, d, 256, cudaMemcpyHostToDevice);  // bad-copy 1
    int *gone, *lost;
    cudaMalloc(&gone, 256);
    cudaFree(gone);  // double-free 1, use-after-free 1, use-after-free 2
    cudaFree(gone);  // double-free 1
    cudaMemset(gone, 0, 4);  // use-after-free 1
    fill<<<1, 1>>>(gone);  // use-after-free 2
    fill<<<1, 1>>>(plain);  // host-pointer-on-device 1
    cudaMalloc(&lost, 256);  // leak 1
"""
C_CORRECT = """
    fill<<<1, 64>>>(d);
    cudaMemcpyAsync(h, d, 128, cudaMemcpyDeviceToHost, s);
    h[40] = 3;
    cudaLaunchHostFunc(s, show, h);
    fill<<<1, 64, 0, t>>>(m);
    while (cudaStreamQuery(t)) {}
    cudaMemset(m, 0, 4);
    printf("%d%d", m[0], m[1]);
"""


@pytest.fixture
def check(gputui, write_program, tmp_path):
    def run(text, name="program.py"):
        done = gputui("check", "--json", tmp_path / "out.json", write_program(text, name))
        findings = json.loads((tmp_path / "out.json").read_text())["findings"]
        return done, [finding for finding in findings if finding["severity"] != "note"]

    return run


@pytest.mark.parametrize(
    ("text", "name"), [(NUMBA + NUMBA_BUGS, "bugs.py"), (CUDA_C.replace("BODY", C_BUGS), "bugs.cu")], ids=["py", "cu"]
)
def test_every_bug_shows_in_one_run(check, text, name):
    wanted = {}
    for number, line in enumerate(text.lstrip("\n").splitlines(), 1):
        for tag in re.findall(r"(?:#|//|,) ([a-z-]+) (\d)(?=,|$)", line):
            wanted.setdefault(tag, set()).add(number)
    done, findings = check(text, name)
    assert done.returncode == 1
    assert len(findings) == len(wanted), done.stderr
    for (kind, _), lines in wanted.items():
        named = [set(finding["lines"]) for finding in findings if finding["kind"] == kind]
        assert any(lines <= each and len(each - lines) <= 2 for each in named), done.stderr


@pytest.mark.parametrize(
    ("text", "name", "output"),
    [(NUMBA + NUMBA_CORRECT, "good.py", "65.0\n1.0\n"), (CUDA_C.replace("BODY", C_CORRECT), "good.cu", "101")],
    ids=["py", "cu"],
)
def test_ordered_and_disjoint_uses_are_clean(check, text, name, output):
    done, findings = check(text, name)
    assert (done.returncode, findings, done.stdout) == (0, [], output)
    assert done.stderr.endswith("gputui check: no errors, no warnings.\n")


def test_copying_unwritten_memory_is_an_error_only_if_all_of_it_is(check):
    _, findings = check(NUMBA + "a = cuda.device_array(64)\na.copy_to_host()\nfill[1, 32](a)\na.copy_to_host()")
    assert [(each["kind"], each["severity"]) for each in findings] == [
        ("uninitialized-global", "error"),
        ("uninitialized-global", "warning"),
    ]


def test_a_leak_is_one_counted_warning_even_before_a_reset(check):
    text = "int main() {\n for (int *d, i = 0; i < 3; i++) cudaMalloc(&d, 8);\n cudaDeviceReset();\n}"
    done, [leak] = check(text, "leak.cu")
    assert (done.returncode, leak["kind"], leak["lines"], leak["count"]) == (0, "leak", [2], 3)
    assert done.stderr.count("[leak]") == 1


def test_a_true_crash_is_still_explained(check):
    done, findings = check("import ctypes\nctypes.string_at(8, 8)")
    assert done.returncode
    assert [each["kind"] for each in findings] in (["crash"], ["exception"])


def test_the_json_never_replaces_the_program(gputui, write_program):
    program = write_program("print(1)")
    assert gputui("check", "--json", program, program).returncode == 2
    assert program.read_text() == "print(1)"
