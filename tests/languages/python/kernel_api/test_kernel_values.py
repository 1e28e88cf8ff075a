"""The checks are plain Numba CUDA, and share one run of gputui."""

import json
import re
from pathlib import Path

import pytest

CHECKS = Path(__file__).parent / "checks"
NAMES = [
    name
    for path in sorted(CHECKS.glob("*_checks.py"))
    for name in re.findall(r"^def (check_\w+)", path.read_text(encoding="utf-8"), re.MULTILINE)
]


@pytest.fixture(scope="module")
def failures(gputui):
    finished = gputui("run", CHECKS / "harness.py")
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


@pytest.mark.parametrize("name", NAMES)
def test_kernel_computes_the_right_value(failures, name):
    assert not failures[name], failures[name]


def test_print_formats_as_the_device_does(gputui, write_program):
    program = write_program("""
        from numba import cuda, uint64

        @cuda.jit
        def report(x):
            print("100%", x, -3, uint64(-1), x > 1, (1, (2.5,)), cuda.blockDim)

        report[1, 1](0.25)
        cuda.synchronize()
    """)
    expected = "100% 0.250000 -3 18446744073709551615 False (1, (2.500000,)) (1, 1, 1)\n"
    assert gputui("run", program).stdout == expected


def test_a_misspelt_name_in_a_device_function_is_placed_there(gputui, write_program):
    program = write_program("""
        from numba import cuda

        @cuda.jit(device=True)
        def lane():
            return cuda.threadidx.x

        @cuda.jit("void()")
        def kernel():
            lane()
    """)
    finished = gputui("run", program)
    assert finished.returncode == 1
    assert "program.py:5: error" in finished.stderr
    assert "threadIdx" in finished.stderr
    assert "Traceback" not in finished.stderr
