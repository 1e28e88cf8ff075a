"""CUDA's rules for what waits for what."""

from itertools import count

import numpy as np
import pytest

from gputui.device.catalog import load_device
from gputui.runtime.runtime import Runtime
from gputui.runtime.settings import Settings
from gputui.runtime.timeline import Event, Timeline
from gputui.runtime.work import Copy, Memset

MS, MIB = 1e6, 1 << 20


@pytest.fixture
def timeline():
    return Timeline(load_device("h100"), 0, count(7))


def test_the_default_stream_takes_turns_with_blocking_streams_only(timeline):
    blocking, free = timeline.create_stream(), timeline.create_stream(blocking=False)
    timeline.add_kernel(blocking, 0, MS, share=0.1)
    assert timeline.add_kernel(timeline.default_stream, 0, MS, share=0.1) > MS
    assert timeline.add_kernel(free, 0, MS, share=0.1) < MS
    assert timeline.add_kernel(blocking, 0, MS, share=0.1) > 2 * MS


def test_kernels_overlap_only_while_they_fit(timeline):
    starts = [timeline.add_kernel(timeline.create_stream(), 0, MS, share=0.4) for _ in range(3)]
    assert starts[0] == starts[1] < MS < starts[2]


def test_copies_overlap_kernels_and_the_other_direction_but_not_their_own(timeline):
    timeline.add_kernel(timeline.create_stream(), 0, MS, share=1)
    up, down, up_again = (timeline.add_copy(timeline.create_stream(), 0, MS, way) for way in ("HtoD", "DtoH", "HtoD"))
    assert up == down < MS < up_again


def test_an_event_is_reached_after_the_work_before_it(timeline):
    timeline.add_kernel(timeline.default_stream, 0, MS, share=1)
    timeline.add_event(timeline.default_stream, 0, event := Event())
    assert MS < event.time < 1.01 * MS


@pytest.mark.parametrize(
    ("direction", "size", "pinned", "blocking", "returns_first"),
    [
        ("HtoD", 1000, False, True, True),
        ("HtoD", 64 * MIB, True, True, False),
        ("HtoD", 64 * MIB, True, False, True),
        ("DtoH", 1000, False, True, False),
        ("DtoH", 64 * MIB, False, False, False),
        ("DtoH", 64 * MIB, True, False, True),
        ("DtoD", 64 * MIB, False, True, True),
        ("memset", 64 * MIB, False, True, True),
    ],
)
def test_which_copies_block_the_host(direction, size, pinned, blocking, returns_first):
    runtime = Runtime(Settings(device=load_device("h100")), None)
    data = np.zeros(size, np.uint8)
    work = Memset(data, 0, blocking) if direction == "memset" else Copy(direction, data, data, size, pinned, blocking)
    with runtime.api("copy", None):
        runtime.submit(runtime.default_stream, work)
        assert runtime.is_done() != returns_first


@pytest.mark.parametrize(("sync", "least", "most"), [("spin", 1, 1), ("block", 0.001, 0.05)])
def test_cpu_time_keeps_up_only_while_the_host_spins(sync, least, most):
    runtime = Runtime(Settings(device=load_device("h100"), sync=sync), None)
    with runtime.api("wait", None):
        wall, cpu = runtime.clock.wall(), runtime.clock.cpu()
        runtime.host.wait(wall + 10 * MS)
        assert least - 1e-6 <= (runtime.clock.cpu() - cpu) / (runtime.clock.wall() - wall) <= most + 1e-6
