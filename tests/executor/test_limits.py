"""Kernels past a limit. What CUDA refuses was seen with nvcc 13.0 and an H200."""

import threading

import numpy as np
import pytest

from gputui import limits
from gputui.executor import thread_pool
from gputui.ir.text import ModuleText
from gputui.problem import Refusal
from gputui.runtime.errors import CudaError


def kernel(body, declarations="", parameters=""):
    return f"""{declarations}
define void @k(ptr %data{parameters}) {{
  %x = load i32, ptr %data
  {body}
  store i32 %y, ptr %data
  ret void
}}"""


def doubling(levels):
    """Each function calls the one below it twice."""
    functions = ["define i32 @f0(i32 %x) {\n  %y = mul i32 %x, %x\n  ret i32 %y\n}"]
    for n in range(levels):
        calls = f"  %a = call i32 @f{n}(i32 %x)\n  %b = call i32 @f{n}(i32 %a)"
        functions.append(f"define i32 @f{n + 1}(i32 %x) {{\n{calls}\n  ret i32 %b\n}}")
    return kernel(f"%y = call i32 @f{levels}(i32 %x)", "\n".join(functions))


def result_of(gpu, text, x=3):
    data = np.array([x], np.int32)
    gpu.run(text, 1, 1, data)
    return data[0]


@pytest.mark.parametrize("levels", [0, 3, 2000])
def test_a_kernels_size_is_known_without_inlining(levels):
    assert ModuleText(doubling(levels)).inlined_size("k") == 4 + 2 * 2**levels + 3 * (2**levels - 1)


def test_calls_that_multiply_are_refused_before_they_are_inlined(gpu):
    assert result_of(gpu, doubling(2)) == 3**16
    with pytest.raises(Refusal, match=r"5,368,709,121 instructions before optimisation.*1,000,000"):
        result_of(gpu, doubling(30))


def test_a_kernel_that_stays_too_long_is_refused(gpu, monkeypatch):
    monkeypatch.setattr(limits, "KERNEL_INSTRUCTIONS", 20)
    assert result_of(gpu, doubling(3), 1) == 1
    with pytest.raises(Refusal, match="once its calls are inlined, and gputui's limit is 20"):
        result_of(gpu, doubling(5))


def reading(space, words):
    body = f"%at = getelementptr i32, ptr addrspace({space}) @table, i32 %x\n%y = load i32, ptr addrspace({space}) %at"
    return kernel(body, f"@table = addrspace({space}) global [{words} x i32] zeroinitializer")


def test_constant_memory_holds_64_kib(gpu):
    assert result_of(gpu, reading(4, 16384)) == result_of(gpu, reading(1, 16385)) == 0
    with pytest.raises(Refusal, match="65,540 bytes of constant memory, and CUDA's limit is 65,536"):
        result_of(gpu, reading(4, 16385))


def test_a_huge_struct_cannot_be_passed_by_value(gpu):
    with pytest.raises(Refusal, match="40,008 bytes of parameters, and CUDA's limit is 32,764"):
        result_of(gpu, kernel("%y = load i32, ptr %s", parameters=", ptr byval([10000 x i32]) %s"))


def test_a_threads_local_arrays_hold_512_kib(gpu):
    def keeping(words):
        array = f"%own = alloca [{words} x i32]\n%at = getelementptr i32, ptr %own, i32 %x"
        return kernel(f"{array}\nstore volatile i32 9, ptr %at\n%y = load volatile i32, ptr %at")

    assert result_of(gpu, keeping(100_000)) == 9
    with pytest.raises(CudaError, match="560,000 bytes, and the limit is 524,288") as caught:
        result_of(gpu, keeping(140_000))
    assert caught.value.name == "cudaErrorInvalidValue"


FACTORIAL = """define i32 @factorial(i32 %n) {
  %small = icmp slt i32 %n, 2
  br i1 %small, label %base, label %deeper
base:
  ret i32 1
deeper:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %product = mul i32 %rest, %n
  %kept = srem i32 %product, 1009
  ret i32 %kept
}"""


@pytest.mark.parametrize(
    ("depth", "stack", "failed_on_hardware"), [(60, 1024, False), (100, 1024, True), (4000, 65536, False)]
)
def test_recursion_that_overflows_a_gpus_stack_draws_a_warning(gpu, depth, stack, failed_on_hardware):
    gpu.runtime.limits.stack_bytes = stack
    result_of(gpu, kernel("%y = call i32 @factorial(i32 %x)", FACTORIAL), depth)
    assert [problem.kind for problem in gpu.problems] == ["deep-recursion"] * failed_on_hardware


def test_a_host_with_no_room_for_more_threads_uses_those_that_it_has(make_gpu, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    result_of(make_gpu(), doubling(0))
    monkeypatch.setattr(threading.Thread, "start", refuse)
    data = np.zeros(1, np.int32)
    launch = make_gpu(cores=64).run(kernel("%y = add i32 0, 5"), 256, 32, data)
    assert (data[0], launch.analysis.counters.global_store_requests) == (5, 256)
    monkeypatch.setattr(thread_pool, "_threads", [])
    with pytest.raises(Refusal, match="too little memory"):
        result_of(make_gpu(), doubling(0))
