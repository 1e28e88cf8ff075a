"""A paused launch, followed one warp at a time, in both languages."""

import struct
import textwrap

import pytest

from gputui.device.catalog import load_device
from gputui.files.source import Source
from gputui.problem import Place
from gputui.profile.stepping import Resume, Seek, Steps
from gputui.worker.messages import Finished, Job, Output, Settings
from gputui.worker.process import Worker
from gputui.worker.program import language_of
from gputui.worker.run import Run

PROGRAMS = {
    "flip.py": """\
        import numpy as np; from numba import cuda, float32
        @cuda.jit
        def flip(a):
            tile = cuda.shared.array(64, float32); t = cuda.threadIdx.x
            x = a[cuda.grid(1)]
            if t % 2 == 1:
                x = -x
            tile[t] = x
            cuda.syncthreads()
            a[cuda.grid(1)] = tile[63 - t]
        a = cuda.to_device(np.arange(128, dtype=np.float32))
        flip[2, 64](a); flip[2, 64](a)
        print("result", int(a.copy_to_host()[5]))
        """,
    "flip.cu": """\
        #include <stdio.h>
        __global__ void flip(float *a)
        {
            __shared__ float tile[64]; int t = threadIdx.x;
            float x = a[blockIdx.x * 64 + t];
            if (t % 2 == 1)
                x = -x;
            tile[t] = x;
            __syncthreads();
            a[blockIdx.x * 64 + t] = tile[63 - t];
        }
        int main() {
            float *a; cudaMallocManaged(&a, 512);
            for (int i = 0; i < 128; i++) a[i] = i;
            flip<<<2, 64>>>(a); flip<<<2, 64>>>(a); cudaDeviceSynchronize();
            printf("result %d", (int)a[5]);
        }
        """,
}


def line(path, number):
    return frozenset({Place(str(path), number)})


def converse(path, answers):
    """Answers each pause in turn; None stops the run. Returns the pauses, the output and the ending."""
    source = Source(str(path), textwrap.dedent(PROGRAMS[path.name]))
    job = Job(source, Settings(device=load_device(), stepping=Resume(line(path, 7))))
    run, events, answers = Run(Worker(language_of(source.path), captured=True), job), [], iter(answers)
    for event in run:
        events.append(event)
        if isinstance(event, Steps):
            run.send(answer) if (answer := next(answers)) else run.stop()
    assert isinstance(events[-1], Finished)
    printed = "".join(event.text for event in events if isinstance(event, Output))
    return [event for event in events if isinstance(event, Steps)], printed, events[-1]


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_warp_is_followed_and_the_replays_leave_no_trace(tmp_path, name):
    path = tmp_path / name
    answers = Seek(block_number=1, warp=1, lines=line(path, 9)), Resume(None), Resume(line(path, 99))
    (first, other, second), printed, finished = converse(path, answers)

    assert [step.place.line for step in first.steps if step.place.line > 3][:7] == [4, 5, 6, 7, 8, 9, 10]
    in_the_branch, after_it = first.steps[first.at], first.steps[first.at + 1]
    assert (in_the_branch.lanes, after_it.lanes) == (0xAAAAAAAA, 0xFFFFFFFF)
    assert in_the_branch.variables["x"][:4] == (0, 1, 2, 3)
    assert after_it.variables["x"][:4] == (0, -1, 2, -3)

    at_the_barrier = other.steps[other.at]
    assert at_the_barrier.variables["t"] == tuple(range(32, 64))
    assert [warp.state for warp in at_the_barrier.warps] == ["waiting", "ready"]
    tile = at_the_barrier.shared["tile"]
    assert struct.unpack_from(f"2{tile.code}", tile.data) == (64, -65)

    assert tile.written == bytes([1]) * 256
    assert after_it.shared["tile"].written == bytes(256)
    read, written = first.steps[first.at + 3].accesses
    assert (read.verb, read.array, read.elements) == ("load", "tile", tuple(range(63, 31, -1)))
    assert (written.verb, written.array, written.length, written.values[5]) == ("store", "a", 128, 5)

    assert (second.launch, finished.status) == (2, 0)
    assert "result -5" in printed


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_paused_run_can_be_stopped(tmp_path, name):
    assert converse(tmp_path / name, [None])[2].stopped == "interrupt"
