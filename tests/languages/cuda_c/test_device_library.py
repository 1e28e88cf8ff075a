"""What kernels get from the C library: the heap, `assert`, `printf`'s result and the fast intrinsics."""

import ctypes
import random
import sys
from types import SimpleNamespace

import pytest

from gputui.executor.device_heap import DeviceHeap
from gputui.executor.formatting import format_text


def test_heap_blocks_never_overlap_and_all_the_room_comes_back():
    pick, heap, live = random.Random(1), DeviceHeap(SimpleNamespace(address=4096, size=1 << 16)), {}
    for _ in range(2000):
        if address := heap.allocate(size := pick.randint(1, 3000)):
            assert address % 16 == 0 and all(address + size <= at or at + n <= address for at, n in live.items())
            live[address] = size
        while live and pick.random() < 0.45:
            address = pick.choice(list(live))
            assert heap.free(address) == live.pop(address)
    assert [heap.free(address) for address in live] == list(live.values())
    assert heap.allocate((1 << 16) - 16) and not heap.allocate(1)


@pytest.mark.skipif(sys.platform != "linux", reason="compares with glibc")
def test_printf_agrees_with_the_c_library():
    pick, text = random.Random(2), ctypes.create_string_buffer(1000)
    for _ in range(3000):
        letter, flags = pick.choice("diuoxXeEfFgGaA"), "".join(pick.sample("-+ #0", pick.randint(0, 3)))
        template = f"%{flags}{pick.choice(['', '3', '14'])}{pick.choice(['', '.', '.0', '.2', '.9'])}{letter}".encode()
        if letter in "diuoxX":
            value = ctypes.c_int(pick.choice([0, 1, -1, 8, 123456, -(2**31)]))
        else:
            value = ctypes.c_double(
                pick.choice([0.0, -0.0, 1.5, 0.1, -2.75e-7, 1e21, 999.9996, float("-inf"), float("nan")])
            )
        ctypes.CDLL(None).snprintf(text, 1000, template, value)
        assert format_text({1: template, 2: bytes(value)}.get, 1, 2) == (text.value, 1), (template, value)


def test_a_failed_assertion_has_cudas_line_for_each_thread(gputui, write_program):
    program = write_program(
        """
        #include <cassert>
        __global__ void as(int n) { assert(threadIdx.x + blockIdx.x * blockDim.x < n); __syncthreads(); }
        int main() { as<<<3, 4>>>(5); puts(cudaGetErrorName(cudaDeviceSynchronize())); }
    """,
        "a.cu",
    )
    done = gputui("run", "a.cu", cwd=program.parent)
    threads = [divmod(number, 4) for number in range(5, 12)]
    line = (
        "a.cu:2: void as(int): block: [{},0,0], thread: "
        "[{},0,0] Assertion `threadIdx.x + blockIdx.x * blockDim.x < n` failed."
    )
    assert done.stdout == "cudaErrorAssert\n"
    assert [each for each in done.stderr.splitlines() if "Assertion" in each] == [
        line.format(*each) for each in threads
    ]


def test_the_heap_obeys_its_limit_and_a_second_free_is_told(gputui, write_program):
    program = write_program(
        r"""
        __global__ void k() { void *p = malloc(20 << 20);
            printf("%d ", printf("%d %d ", !!p, !!malloc(20 << 20))); free(p); free(p); }
        int main() { cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20); k<<<1, 1>>>(); cudaDeviceSynchronize(); }
    """,
        "a.cu",
    )
    done = gputui("run", program)
    assert done.stdout == "1 0 2 " and "[bad-free]" in done.stderr
