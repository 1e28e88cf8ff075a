"""Corners of the kernel IR that a front end may or may not produce."""

import struct

import numpy as np
import pytest

from gputui.executor.formatting import format_text
from gputui.executor.native import build
from gputui.problem import Refusal
from gputui.runtime.errors import CudaError


def kernel(body, type_="i32", declarations=""):
    """`%x` is the lane's element, and `%y` is stored in its place."""
    return f"""{declarations}
    define void @k(ptr %data) {{
    entry:
      %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
      %at = getelementptr {type_}, ptr %data, i32 %lane
      %x = load {type_}, ptr %at
      {body}
      store {type_} %y, ptr %at
      ret void
    }}"""


def mapped(gpu, values, *parts, dtype=np.int32):
    data = np.array(values, dtype)
    gpu.run(kernel(*parts), 1, len(data), data)
    return data.tolist()


def test_the_generated_support_code_is_up_to_date():
    assert build.OUTPUT.read_text(encoding="utf-8").startswith(build.stamp()), (
        "run python -m gputui.executor.native.build"
    )


def test_division_never_traps(gpu):
    assert mapped(gpu, [0, -1, 7, -7], "%y = sdiv i32 -2147483648, %x") == [-1, -(2**31), -306783378, 306783378]
    huge = mapped(gpu, [3, -(2**60), 2**53 + 1], "%y = srem i64 9223372036854775807, %x", "i64", dtype=np.int64)
    assert huge == [1, 2**60 - 1, (2**63 - 1) % (2**53 + 1)]


def test_floats_saturate_when_converted(gpu):
    bits = np.array([1e20, -1e20, np.nan, -2.9], np.float32).view(np.int32)
    assert mapped(gpu, bits, "%f = bitcast i32 %x to float\n%y = fptosi float %f to i32") == [
        2**31 - 1,
        -(2**31),
        0,
        -2,
    ]


@pytest.mark.parametrize(
    "operation", ["fdiv float %zero, %zero", "call float @llvm.sqrt.f32(float %f)", "call float @__nv_logf(float %f)"]
)
def test_a_nan_has_the_bits_that_an_h200_gives(gpu, operation):
    body = (
        f"%f = sitofp i32 %x to float\n%zero = fadd float %f, 1.0\n%nan = {operation}\n%y = bitcast float %nan to i32"
    )
    assert mapped(gpu, [-1], body, "i32", "declare float @__nv_logf(float)") == [0x7FFFFFFF]


def test_a_loop_with_two_ways_in(gpu):
    body = """%odd = trunc i32 %x to i1
      br i1 %odd, label %a, label %b
    a: %p = phi i32 [%x, %entry], [%r, %b]
      %q = mul i32 %p, 3
      br label %b
    b: %s = phi i32 [%x, %entry], [%q, %a]
      %r = add i32 %s, 1
      %more = icmp slt i32 %r, 100
      br i1 %more, label %a, label %out
    out: %y = add i32 %r, 0"""
    assert mapped(gpu, [0, 1, 2, 99, 200], body) == [121, 121, 283, 298, 201]


RECURSIVE = """define i32 @sum(i32 %n, ptr %above) {
  %mine = alloca i32
  store volatile i32 %n, ptr %mine
  %done = icmp eq i32 %n, 0
  br i1 %done, label %base, label %deeper
base: ret i32 0
deeper: %less = sub i32 %n, 1
  %rest = call i32 @sum(i32 %less, ptr %mine)
  %kept = load volatile i32, ptr %mine
  %total = add i32 %rest, %kept
  ret i32 %total
}"""


def test_recursion_keeps_each_level_and_lane_apart(gpu):
    assert mapped(gpu, [0, 1, 4, 100], "%y = call i32 @sum(i32 %x, ptr null)", "i32", RECURSIVE) == [0, 1, 10, 5050]


def test_endless_recursion_is_a_fault(gpu):
    with pytest.raises(CudaError, match=r"recursed too deeply|call stack"):
        mapped(gpu, [-1], "%y = call i32 @sum(i32 %x, ptr null)", "i32", RECURSIVE)


def test_lanes_call_through_different_pointers(gpu):
    functions = """@table = addrspace(1) global [2 x ptr] [ptr @twice, ptr @negate]
    define i32 @twice(i32 %v) { %r = shl i32 %v, 1\n ret i32 %r }
    define i32 @negate(i32 %v) { %r = sub i32 0, %v\n ret i32 %r }"""
    body = """%which = and i32 %lane, 1
      %slot = getelementptr ptr, ptr addrspace(1) @table, i32 %which
      %f = load ptr, ptr addrspace(1) %slot
      %y = call i32 %f(i32 %x)"""
    assert mapped(gpu, [5, 6, 7], body, "i32", functions) == [10, -6, 14]


def test_four_floats_move_as_one_request(make_gpu):
    data = np.arange(128, dtype=np.float32)
    swap = "%y = shufflevector <4 x float> %x, <4 x float> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>"
    counters = make_gpu().run(kernel(swap, "<4 x float>"), 1, 32, data).analysis.counters
    assert data[:8].tolist() == [3, 2, 1, 0, 7, 6, 5, 4]
    assert (counters.global_load_requests, counters.global_load_sectors, counters.global_store_requests) == (1, 16, 1)


def test_a_misaligned_load_is_a_fault(gpu):
    with pytest.raises(CudaError, match="misaligned"):
        mapped(gpu, [0, 0], "%odd = getelementptr i8, ptr %data, i32 %lane\n%y = load i32, ptr %odd, align 4")


def test_an_unknown_function_is_refused_by_name(gpu):
    with pytest.raises(Refusal, match="`fopen`"):
        mapped(gpu, [0], "%y = call i32 @fopen(i32 %x)", "i32", "declare i32 @fopen(i32)")


@pytest.mark.parametrize(
    ("template", "codes", "arguments", "text"),
    [
        (b"%d %5.2f %lld", "idq", (-3, 2.555, 2**40), b"-3  2.56 1099511627776"),
        (b"%ld %d %I64d", "liq", (-5, 6, 2**40), b"-5 6 1099511627776"),
        (b"%u %x %c%%", "iii", (-1, 255, 65), b"4294967295 ff A%"),
        (b"%-4s|%.2s|%*d", "QQii", (3, 3, 4, 7), b"abc |ab|   7"),
        (b"%g %e %hd %p", "ddiQ", (1e-5, 2.0, 65535, 16), b"1e-05 2.000000e+00 -1 0x10"),
    ],
)
def test_printf_formats_as_c_does(template, codes, arguments, text):
    memory = {1: template + b"\0", 2: struct.pack(codes, *arguments), 3: b"abc\0def"}
    assert format_text(memory.get, 1, 2)[0] == text


def test_the_modified_bessel_function_agrees_with_numpys(gpu):
    values = [0.0, 0.5, -3.0, 40.0, 700.0]
    call, declaration = "%y = call double @__nv_cyl_bessel_i0(double %x)", "declare double @__nv_cyl_bessel_i0(double)"
    found = mapped(gpu, values, call, "double", declaration, dtype=np.float64)
    assert found == pytest.approx(np.i0(values), rel=1e-13)
