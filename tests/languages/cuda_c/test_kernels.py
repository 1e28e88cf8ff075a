"""Device code written with our headers: each program in programs/ prints its .txt, in both builds."""

import re
from pathlib import Path

import pytest

from gputui.device.catalog import load_device
from gputui.files.source import Source
from gputui.languages.cuda_c.toolchain.commands import INCLUDE
from gputui.problem import Problem
from gputui.runtime.settings import Settings
from gputui.worker.languages import CUDA_C
from gputui.worker.messages import Job, Output
from gputui.worker.process import Worker
from gputui.worker.run import Run

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("kernel_*.cu"))


def outcome(name, text, debug_build=False):
    job = Job(Source(name, text), Settings(device=load_device(), debug_build=debug_build), timeout=300)
    events = list(Run(Worker(CUDA_C, captured=True), job))
    printed = "".join(event.text for event in events if isinstance(event, Output)).replace("\r\n", "\n")
    return printed, [event for event in events if isinstance(event, Problem) and event.severity == "error"]


@pytest.mark.parametrize("debug_build", [False, True], ids=["release", "debug"])
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_prints_what_it_should(program, debug_build):
    expected = program.with_suffix(".txt").read_text(encoding="utf-8")
    assert outcome(str(program), program.read_text(encoding="utf-8"), debug_build) == (expected, [])


def test_what_is_not_run_is_refused_by_name():
    text = """#include <curand_kernel.h>
        __global__ void k(cudaTextureObject_t t, float *out) { *out = texCubemap<float>(t, 0, 0, 0); }
        __global__ void seed(curandStateMRG32k3a *states) {}
        int main() {}"""
    _, (volume, generator) = outcome("refused.cu", text)
    assert "no cube maps" in volume.message
    assert "two of cuRAND's generators" in generator.message
    assert [problem.places[0].line for problem in (volume, generator)] == [2, 3]


def test_each_xorwow_jump_is_twice_the_one_before():
    rows = re.findall(r"\{(.*?)\}", (INCLUDE / "gputui/device/xorwow_jumps.def").read_text(encoding="utf-8"))
    jumps = [sum(int(word, 16) << 32 * place for place, word in enumerate(row.split(","))) for row in rows]

    def step(v):
        oldest = v[0] ^ v[0] >> 2
        return [*v[1:], (v[4] ^ v[4] << 4 ^ oldest ^ oldest << 1) & 0xFFFFFFFF]

    def jump(v, terms):
        total = [0] * 5
        for power in range(160):
            total = [a ^ b for a, b in zip(total, v, strict=True)] if terms >> power & 1 else total
            v = step(v)
        return total

    start = [1, 2, 3, 4, 5]
    assert len(jumps) == 67 + 64
    assert jump(start, jumps[0]) == step(start)
    assert [jump(start, each) for each in jumps[1:]] == [jump(jump(start, each), each) for each in jumps[:-1]]
