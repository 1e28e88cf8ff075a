"""What the compiler makes of a function, and what it says when it cannot."""

import math
import random
import re
import struct
from types import ModuleType, SimpleNamespace

import llvmlite.binding as llvm
import numba
import numpy as np
import pytest
from numba import float32, int8, int64
from numba.core import errors

from gputui.languages.python.compiler import DeviceFunction, Options, compile_kernel
from gputui.languages.python.kernel_api import NAMES
from gputui.problem import Place, Refusal

cuda = ModuleType("numba.cuda")
vars(cuda).update(NAMES)
VECTOR = float32[::1]
TABLE = np.zeros(4)
HUGE = np.zeros(10_000)


def plain(x):
    return x


def compile_body(body, **options):
    scope = {"cuda": cuda, "np": np, "math": math, "random": random, "float32": float32, "plain": plain}
    scope |= {"TABLE": TABLE, "HUGE": HUGE}
    exec(compile(f"def kernel(a, n):\n    a[0] = 0\n    {body}\n", "student.py", "exec"), scope)
    return compile_kernel(scope["kernel"], (VECTOR, int64), Options(**options))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("a[0] = missing", "name 'missing' is not defined"),
        ("a[0] = plain(1)", "@cuda.jit(device=True)"),
        ("return n", "cannot return a value"),
        ("a[n / 2] = 1", "Divide with //"),
        ("a[0, 1] = 1", "1-D float32 array is given 2 indices"),
        ("a[0] = n[0]", "indexes a single int64"),
        ("a[0] = a[0] << 1", "`<<` cannot be used with (float32, int)"),
        ("b = np.zeros(3)", "allocate memory"),
        ("b = a + 1", "allocate memory"),
        ("b = [1, 2]; a[0] = b[n]", "cannot use lists"),
        ("a[0] = np.sqrt(a[1])", "math.sqrt"),
        ("a[0] = math.sqr(2)", "`math.sqr` does not exist"),
        ("a[0] = random.random()", "numba.cuda.random"),
        ("x, y = cuda.grid(1)", "cuda.grid(2) a pair"),
        ("x = cuda.grid(n)", "written as a constant"),
        ("cuda.atomic.add(a[0], 0, 1)", "separate arguments"),
        ("cuda.atomic.inc(a, 0, 1)", "uint32, uint64"),
        ("s = cuda.shared.array(n, float32)", "known when the kernel is compiled"),
        ("s = cuda.shared.array(8, 'int33')", "'int33'"),
        ("s = cuda.shared.array(8, np.dtype('O'))", "cannot hold Python objects"),
        ("s = cuda.shared.array(20000, float32)", "80,000 bytes"),
        ("TABLE[0] = 1", "read-only"),
        ("a[0] = HUGE[n]", "constant memory holds only 65,536"),
        ("print(a)", "cannot print a whole array"),
        ("print(f'{n}')", "cannot format strings"),
        ("a[0] = a.max()", "Write max(array)"),
        ("a[cuda.threadIdx] = 1", "Add .x"),
        ("a[0] = threadIdx.x", "it is cuda.threadIdx"),
        ("for i in n: a[i] = 1", "range(n)"),
        ("a[0] = a.shape[1]", "one entry for each dimension"),
        ("a[0] = cuda.grid", "cuda.grid without its parentheses"),
        ("import os", "syntax that a kernel does not support"),
    ],
)
def test_a_refusal_gives_the_line_the_cause_and_a_next_step(body, words):
    with pytest.raises(Refusal) as raised:
        compile_body(body)
    problem = raised.value.problem
    assert words in f"{problem.message} {problem.advice}"
    assert problem.places == (Place("student.py", 3),)
    assert problem.advice
    assert len(problem.message) < 160
    assert "candidate" not in str(raised.value)


def test_an_error_in_a_device_function_is_placed_there_and_keeps_numbas_class():
    @DeviceFunction
    def helper(x):
        return x.missing

    def kernel(a):
        a[0] = helper(a[0])

    with pytest.raises(errors.TypingError) as raised:
        compile_kernel(kernel, (VECTOR,), Options())
    assert raised.value.problem.places == (Place(__file__, helper.py_func.__code__.co_firstlineno + 2),)


@DeviceFunction
def forever(n):
    return forever(n + 1)


@DeviceFunction
def ever_wider(value):
    return ever_wider((value,))


@pytest.mark.parametrize(("function", "words"), [(forever, "on every path"), (ever_wider, "nest too deeply")])
def test_recursion_that_cannot_be_compiled_is_refused(function, words):
    with pytest.raises(Refusal) as raised:
        compile_kernel(lambda n: print(function(n)), (int64,), Options())
    assert words in raised.value.problem.message
    assert raised.value.problem.places[0].file == __file__


def test_a_string_argument_is_refused():
    with pytest.raises(Refusal, match="cannot take a string"):
        compile_kernel(lambda text: None, (numba.typeof("text"),), Options())


def test_the_module_is_valid_and_has_only_the_users_lines():
    text = compile_body("tile = cuda.shared.array(4, float32); tile[n] = a.sum() ** n").ir
    llvm.parse_assembly(text).verify()
    assert set(re.findall(r'DIFile\(filename: "(.*?)"', text)) == {"student.py"}
    assert re.search(r"@tile\.\d+ = addrspace\(3\) global \[4 x float\] undef, align 16", text)


def test_fastmath_makes_only_float32_approximate():
    body = "a[1] = math.sin(a[0]) / math.sqrt(a[1]) + math.sin(n) / n"
    fast, exact = compile_body(body, fastmath=True).ir, compile_body(body).ir
    for mark in ("fdiv afn float", "call afn float @llvm.sqrt.f32", "@__nv_fast_sinf"):
        assert mark in fast
        assert mark not in exact
    assert "fdiv double" in fast
    assert "@__nv_sin(" in fast


def test_a_trap_code_names_the_exception_and_its_line():
    kernel = compile_body("raise KeyError('lost', 7)", debug=True)
    assert "@gputui.trap" in kernel.ir
    assert kernel.exceptions[max(kernel.exceptions)] == (KeyError, ("lost", 7), "student.py", 3, "kernel")


def test_arguments_are_packed_as_a_c_struct():
    kernel = compile_kernel(lambda small, a, x: None, (int8, VECTOR, float32), Options())
    array = SimpleNamespace(address=0x1000, size=5, shape=(5,), strides=(4,))
    assert kernel.pack((-1, array, 0.5)) == struct.pack("=b7xQqqqf4x", -1, 0x1000, 5, 5, 4, 0.5)
