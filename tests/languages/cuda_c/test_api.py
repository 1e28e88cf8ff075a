"""CUDA C host code: the runtime API, the clocks, and the ways in which a program ends."""

import re
import sys
import time
from pathlib import Path

import pytest

from gputui.device.catalog import load_device
from gputui.languages.cuda_c.host_api import declarations, dispatch
from gputui.languages.cuda_c.host_api.binding import FUNCTIONS
from gputui.languages.cuda_c.host_api.properties import RENAMED, properties_of

PROGRAMS = Path(__file__).parent / "programs"


def line_of(program, text):
    lines = (PROGRAMS / program).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


@pytest.fixture(scope="module")
def calls(gputui):
    return gputui("run", "api_calls.cu", cwd=PROGRAMS)


@pytest.fixture
def end(gputui):
    return lambda way, *options, command="run", stdin="": gputui(
        command, *options, "api_endings.cu", way, cwd=PROGRAMS, stdin=stdin
    )


def test_calls_give_cudas_results_and_the_status_is_the_programs(calls):
    assert (calls.stdout, calls.returncode) == ((PROGRAMS / "api_calls.txt").read_text(), 3)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("cudaMemcpy(h, d, 16, cudaMemcpyHostToDevice)", r"warning: .*needs a destination on the device.*\[bad-copy\]"),
        ("cudaMemcpy(d, h, sizeof h", r"warning: .*spans 256 bytes, and its destination has only 64"),
        ("cudaFree(pinned)", r"warning: .*pinned memory.*\[bad-free\]"),
        ("cudaLaunchKernel(count, 1, 2048", r"error: .*\[invalid-launch\]"),
        ("__global__ void add", r"error: .*null pointer"),
    ],
)
def test_a_mistake_is_explained_at_its_line(calls, call, words):
    assert re.search(rf"api_calls.cu:{line_of('api_calls.cu', call)}: {words}", calls.stderr)


@pytest.mark.parametrize(
    ("way", "status", "words"),
    [
        ("device", 139, f"a device pointer, allocated on line {line_of('api_endings.cu', '// allocation')}."),
        ("library", 139, "[device-pointer-on-host]"),
        ("copy", 139, "null or invalid pointer"),
        ("null", 139, "null or invalid pointer"),
        ("overflow", 139, "overflowed its stack"),
        ("assert", 134, "aborted"),
        ("twice", 134, "aborted"),
        ("lost", 0, "[lost-output]"),
        ("launch", 0, "[invalid-launch]"),
    ],
)
def test_an_ending_is_explained_at_its_line(end, way, status, words):
    result = end(way)
    assert (result.stdout, result.returncode) == ("started\n", status)
    assert re.search(rf"api_endings.cu:{line_of('api_endings.cu', f'// {way}')}: .*{re.escape(words)}", result.stderr)


def test_a_crash_keeps_the_profile(end):
    result = end("device", command="prof")
    assert "churn(float*)" in result.stderr


def test_a_timeout_names_the_host_loop(end):
    result = end("loop", "--timeout", "2")
    assert (result.stdout, result.returncode) == ("started\n", 124)
    assert f"api_endings.cu:{line_of('api_endings.cu', '// loop')}: " in result.stderr


def test_an_error_that_the_program_may_handle_is_not_reported(end):
    assert end("handled").stderr == ""


def test_exit_runs_handlers_and_stdin_arrives(end):
    result = end("exit", stdin="A")
    assert (result.stdout, result.returncode) == ("started\nfarewell\n", ord("A"))


def test_host_clocks_see_the_modelled_kernel_and_not_its_simulation(end):
    result = end("clocks")
    events, *host_clocks, date = map(float, result.stdout.split()[1:])
    assert all(0.9 * events < ms < events + 10 for ms in host_clocks)  # Compiling it alone takes several times 10 ms.
    assert abs(date - time.time()) < 600
    assert "modelled" in result.stderr


@pytest.mark.slow
def test_static_objects_streams_threads_and_chrono(gputui):
    result = gputui("run", "api_cplusplus.cu", cwd=PROGRAMS)
    assert (result.stdout, result.returncode) == ((PROGRAMS / "api_cplusplus.txt").read_text(), 0)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="The C++ library words it differently there.")
def test_an_uncaught_exception_is_named_at_its_throw(gputui):
    result = gputui("run", "api_cplusplus.cu", "throw", cwd=PROGRAMS)
    assert result.returncode == 134
    assert "nobody catches this" in result.stderr
    assert f"api_cplusplus.cu:{line_of('api_cplusplus.cu', '// throw')}: " in result.stderr


def test_every_function_in_the_headers_has_a_body():
    dispatch.bind_all()
    headers = "".join(path.read_text() for path in declarations.INCLUDE.rglob("*.h"))
    declared = set(re.findall(r"GPUTUI_API cudaError_t (\w+)\([^{}]*\{[^{}]*GPUTUI_CALL", headers))
    assert len(declared) > 70
    assert declared - {name.decode() for name in FUNCTIONS} == set()


def test_every_property_is_a_field():
    fields = {name for name, _ in declarations.c_type("cudaDeviceProp")._fields_}
    assert set(RENAMED.values()) <= set(properties_of(load_device())) <= fields
