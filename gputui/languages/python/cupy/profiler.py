"""`cupyx.profiler`."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic
from typing import Any

import numpy as np

from gputui.kinds import Kind
from gputui.languages.python.cupy.streams import Event, get_elapsed_time
from gputui.languages.python.host_api.session import session
from gputui.languages.python.places import here
from gputui.problem import Problem
from gputui.runtime.work import View

REAL_SECONDS = 2.0
"""The most that is spent on repeats, which in a model differ little."""


@dataclass(repr=False)
class Timings:
    name: str
    cpu_times: View
    gpu_times: View
    """Seconds, with a row for each device."""

    def to_str(self, show_gpu: bool = False) -> str:
        rows = {"CPU": self.cpu_times} | ({"GPU-0": self.gpu_times[0]} if show_gpu else {})
        return f"{self.name:<20}:" + " ".join(_spread(label, times * 1e6) for label, times in rows.items())

    def __repr__(self) -> str:
        return self.to_str(show_gpu=True)


def _spread(label: str, us: View) -> str:
    ends = f"   +/- {us.std():6.3f} (min: {us.min():9.3f} / max: {us.max():9.3f}) us" if us.size > 1 else ""
    return f"    {label}: {us.mean():9.3f} us{ends}"


def benchmark(
    func: Callable[..., Any],
    args: tuple[Any, ...] = (),
    kwargs: dict[str, Any] | None = None,
    n_repeat: int = 10000,
    *,
    name: str | None = None,
    n_warmup: int = 10,
    max_duration: float = math.inf,
    devices: Any = None,
) -> Timings:
    if not isinstance(args, tuple):
        raise ValueError("`args` should be of tuple type.")
    clock, start, stop = session.runtime.clock, Event(), Event()

    def repeat(most: int, seconds: float) -> Iterator[tuple[float, float]]:
        deadline, end = monotonic() + seconds, clock.wall() + max_duration * 1e9
        for _ in range(most):
            start.record()
            began = clock.wall()
            func(*args, **kwargs or {})
            returned = clock.wall()
            stop.record()
            stop.synchronize()
            yield (returned - began) / 1e9, get_elapsed_time(start, stop) / 1e3
            if monotonic() > deadline or clock.wall() > end:
                return

    list(repeat(n_warmup, REAL_SECONDS / 2))
    times = np.array(list(repeat(n_repeat, REAL_SECONDS)))
    if len(times) < n_repeat and max_duration == math.inf:
        message = f"benchmark stopped after {len(times):,} of {n_repeat:,} repeats, which are slow to simulate."
        session.runtime.report(Problem(Kind.FEWER_REPEATS, message, places=here(), severity="note"))
    return Timings(name or func.__name__, times[:, 0], times[:, 1:].T)


def start() -> None:
    session.runtime.set_profiling(True)


def stop() -> None:
    session.runtime.set_profiling(False)


@contextmanager
def profile() -> Iterator[None]:
    start()
    try:
        yield
    finally:
        stop()


@contextmanager
def time_range(message: str | None = None, *colours: Any, **options: Any) -> Iterator[None]:
    """NVTX's ranges are accepted, and not shown."""
    yield


def mark(*arguments: Any, **options: Any) -> None:
    """So are its marks."""
