"""`%time` and `%timeit`, on the virtual clock."""

import gc
from collections.abc import Iterator
from itertools import chain, repeat
from time import perf_counter_ns
from typing import Any

from IPython.core.magics import execution
from IPython.utils import timing

from gputui.kinds import Kind
from gputui.languages.python.host_api.session import session
from gputui.languages.python.places import here
from gputui.problem import Problem
from gputui.runtime.runtime import Runtime

RUN_NS, MAGIC_NS = 0.2e9, 3e9
"""The real time that may go on simulating one of `%timeit`'s runs, and all of them."""
SCALED = "%timeit's loops are slow to simulate, so gputui ran the first few of each run, and scaled their time up."


def install(runtime: Runtime) -> None:
    """Call it once the clocks are virtual."""
    import timeit

    def cpu_seconds() -> float:
        return runtime.clock.cpu() / 1e9

    for module in (execution, timing):  # Releases differ in where the magics find these.
        vars(module).update(clock=cpu_seconds, clock2=lambda: (cpu_seconds(), 0.0))
    vars(execution).update(timeit=timeit, Timer=Timer)


class Timer(execution.Timer):
    """It stops a run that is slow to simulate, and scales its time up."""

    _simulating_ns = 0.0
    _per_loop: dict[bool, float]
    """The latest run's seconds, by whether the launch queue is full."""

    def timeit(self, number: int = 1_000_000) -> float:
        runtime = session.runtime
        fills_queue = number >= runtime.device.host.queue_depth
        if self._simulating_ns < MAGIC_NS:
            seconds, done = self._run(runtime, number)
            if done == number:
                return seconds
        runtime.report(Problem(Kind.FEWER_REPEATS, SCALED, places=here(), severity="note"))
        return self._per_loop[fills_queue] * number

    def _run(self, runtime: Runtime, number: int) -> tuple[float, int]:
        clock, timeline, done = runtime.clock, runtime.gpus[runtime.host.gpu].timeline, 0
        real, virtual, busy_from = perf_counter_ns(), clock.wall(), max(clock.wall(), timeline.done)

        def simulating_ns() -> int:
            return max(0, perf_counter_ns() - real - (clock.wall() - virtual))

        def batches() -> Iterator[Any]:
            nonlocal done
            while done < number and (not done or simulating_ns() < RUN_NS):
                done += (size := min(number - done, done // 2 + 1))
                yield repeat(None, size)

        collects = gc.isenabled()
        gc.disable()
        try:
            seconds: float = self.inner(chain.from_iterable(batches()), self.timer)
        finally:
            if collects:
                gc.enable()
        self._simulating_ns += simulating_ns() if done < number else 0
        on_gpu = (timeline.done - busy_from) / 1e9
        self._per_loop = {False: seconds / max(1, done), True: max(seconds, on_gpu) / max(1, done)}
        return seconds, done
