"""Drives a real ipykernel, as Jupyter does."""

import os
import re
from collections import defaultdict
from datetime import UTC, datetime
from xml.etree import ElementTree

import pytest
from jupyter_client.manager import start_new_kernel

KERNELS = """from numba import cuda
import cupy as cp

@cuda.jit(device=True)
def at(v, i):
    return v[i]

@cuda.jit
def strided(v, out):
    out[cuda.grid(1)] = at(v, cuda.grid(1) * 32)

@cuda.jit
def count(total):
    total[0] += 1

v, out = cp.ones(1 << 23, cp.float32), cp.zeros(1 << 18, cp.float32)
strided[1024, 256](v, out)"""


class Kernel:
    def __init__(self, folder):
        environment = os.environ | {"IPYTHONDIR": str(folder / "ipython")}
        self.manager, self.client = start_new_kernel(cwd=folder, env=environment)

    def run(self, cell):
        """What the cell put out, by kind."""
        outputs = defaultdict(str)

        def keep(message):
            content = message["content"]
            assert abs((message["header"]["date"] - datetime.now(UTC)).total_seconds()) < 600
            outputs[content.get("name")] += content.get("text", "")
            outputs["error"] += re.sub(r"\x1b\[[\d;]*m", "", "\n".join(content.get("traceback", ())))
            for kind, data in content.get("data", {}).items():
                outputs[kind] += data

        outputs["status"] = self.client.execute_interactive(cell, output_hook=keep, timeout=600)["content"]["status"]
        return outputs


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    kernel = Kernel(tmp_path_factory.mktemp("session"))
    assert "modelled NVIDIA H100" in kernel.run("%load_ext gputui")["stdout"]
    assert kernel.run(KERNELS)["status"] == "ok"
    yield kernel
    kernel.client.stop_channels()
    kernel.manager.shutdown_kernel(now=True)


def test_prof_shows_a_table_advice_and_two_pictures_of_its_own_cell(kernel):
    shown = kernel.run("%%prof\nstrided[1024, 256](v, out)\nfloat(out.sum())")
    assert "cell 2:6" in shown["text/html"] and "modelled" in shown["text/html"] and "262144.0" in shown["text/plain"]
    assert "cupy_fill" not in shown["text/html"] and "DeviceReduceKernel (estimate)" in shown["text/html"]
    pictures = ElementTree.fromstring(f"<both>{shown['image/svg+xml']}</both>")
    assert [picture[1].text.split()[0].strip(",") for picture in pictures] == ["Timing", "Timeline"]


def test_check_covers_its_cell_alone_with_kernels_that_were_compiled_before(kernel):
    for _ in range(2):
        assert "cell 2:14: error" in kernel.run("%%check\ncount[1, 64](out)")["text/html"]
    stray = kernel.run("%%check\nstrided[1, 32](v[:64], out)\ncuda.synchronize()")
    assert "cell 2:6: error" in stray["text/plain"] and "out-of-bounds" in stray["text/plain"]
    assert "no errors" in kernel.run("%%check\nwith cp.cuda.Stream():\n    (v + 1).sum()")["text/plain"]
    assert kernel.run("count[1, 64](out)")["stderr"].count("error") == 0


def test_a_crash_in_cuda_c_spares_the_session(kernel):
    crashed = kernel.run('%%cuda\n#include <cstdio>\nint main() { puts("so far"); fflush(0);\n*(volatile int*)8 = 1; }')
    assert (
        crashed["status"] == "error" and crashed["stdout"].endswith("so far\n") and ".cu:4: error" in crashed["stderr"]
    )
    assert kernel.run("int(v[0])")["text/plain"] == "1"


def test_time_reads_the_virtual_clock_and_says_so(kernel):
    timed = kernel.run("%time strided[1024, 256](v, out); cuda.synchronize()")["stdout"]
    assert re.search(r"total: [\d.]+ [μu]s\nWall time: [\d.]+ [μu]s", timed) and "modelled" in timed, timed


def test_hours_of_virtual_time_leave_the_messages_dates_alone(kernel):
    kernel.run("from gputui.languages.python.host_api.session import session; session.runtime.clock.spend(1e13)")
    assert kernel.run("print(1)")["stdout"] == "1\n"


def test_a_failure_shows_the_users_frames_alone(kernel):
    failed = kernel.run("def f():\n    return v.reshape(7)\nf()")["error"]
    assert "v.reshape(7)" in failed.replace(" ", "") and "ValueError" in failed
    assert "gputui" not in failed and "IPython" not in failed


def test_a_programs_text_stays_text(kernel):
    code = 'extern "C" __global__ void k(float* v) { *v += 1; } // <img src=x>'
    cell = f"%%check\ncp.RawKernel({code!r}, 'k')((1,), (64,), (out,))"
    html = kernel.run(cell)["text/html"]
    assert "&lt;img src=x&gt;" in html and "<img" not in html
