"""The part of a driver that both languages share: it sets up each call, watches it, and collects its results."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from gputui.course.driver.buffers import Buffer, make_buffer
from gputui.course.driver.fouls import Fouls
from gputui.course.driver.plan import Call, Reply, leave_reply, note_start, take_plan
from gputui.course.driver.swap import Swap
from gputui.course.format.entry import Entry
from gputui.executor.memory import Ends
from gputui.kinds import Kind
from gputui.problem import Problem
from gputui.profile.profile import Direction
from gputui.runtime.runtime import Runtime

STDOUT, STDERR = 1, 2


class Referee:
    """For each call in turn: `begin`, the entry, `returned`, a wait for the device, and `collect`."""

    def __init__(self, folder: str, runtime: Runtime) -> None:
        self._folder = Path(folder)
        self._runtime = runtime
        plan = take_plan(self._folder)
        self.entry = plan.entry
        self.buffers: dict[str, Buffer] = {}
        self._calls = enumerate(plan.calls)
        self._copies: list[tuple[Direction, Ends]] = []
        runtime.host.pays_for_setup = False

    def begin(self) -> Call | None:
        """None after the last."""
        runtime = self._runtime
        self._number, call = next(self._calls, (0, None))
        if call is None:
            return None
        note_start(self._folder)
        runtime.set_profiling(False)
        with runtime.api("lesson", None):
            self.buffers = {
                each.name: make_buffer(runtime, each, call.arrays[each.name], self.entry.arrays)
                for each in self.entry.signature
                if each.is_array
            }
            runtime.synchronize()
        buffers = list(self.buffers.values())
        self._fouls = Fouls(buffers, self.entry.arrays == "device")
        self._swap = Swap(buffers, call.others) if call.purpose == "swap" else None
        if self._swap:
            _silence()
        self._measuring = call.purpose == "measure"
        runtime.set_profiling(self._measuring)
        runtime.watcher = self
        return call

    def returned(self) -> None:
        runtime = self._runtime
        runtime.watcher = None
        runtime.set_profiling(False)
        for buffer in self.buffers.values() if self.entry.arrays == "pinned" else ():
            if buffer.allocation and runtime.monitor and runtime.monitor.is_being_written(buffer.allocation):
                message = f"{self.entry.name} returns while the device may still be writing {buffer.parameter.name}."
                runtime.report(Problem(Kind.UNFINISHED_RESULTS, message, "Synchronise before it returns."))

    def collect(self) -> None:
        runtime = self._runtime
        with runtime.api("lesson", None):
            results = {name: each.data.tobytes() for name, each in self.buffers.items() if each.parameter.is_result}
            leave_reply(self._folder, self._number, Reply(results, self._fouls.verdict(), runtime.profile(()).findings))
            for buffer in self.buffers.values():
                if buffer.allocation:
                    runtime.heap.release(buffer.allocation)

    # The runtime's `Watcher`

    @contextmanager
    def during(self, call: AbstractContextManager[None]) -> Iterator[None]:
        self._runtime.set_profiling(self._measuring)  # So that stopping the profiler hides nothing from a budget.
        with call:
            try:
                yield
                for direction, (target, source) in self._copies:  # Only now have the bytes moved.
                    if target is not None and source is not None and target.size:
                        self._fouls.copied(direction, target, source)
                        if self._swap:
                            self._swap.copied(direction, target, source)
            finally:
                self._copies.clear()

    def copying(self, direction: Direction, ends: Ends) -> None:
        self._copies.append((direction, ends))

    @contextmanager
    def launching(self) -> Iterator[None]:
        shared = [each.data for each in self._runtime.memory.allocations() if each.address == each.host and each.size]
        with self._swap.launching(shared) if self._swap else nullcontext():
            yield
        self._fouls.launched(shared)


def entry_problem(entry: Entry, declaration: str, is_missing: bool) -> Problem:
    if is_missing:
        message = f"This lesson calls {entry.name}, and the file does not define it."
        return Problem(Kind.MISSING_ENTRY, message, f"Keep the name that the starter has: {declaration}")
    return Problem(Kind.WRONG_ENTRY, f"{entry.name} is not declared as this lesson calls it.", f"Write: {declaration}")


def _silence() -> None:
    """What a program says about inputs that were changed behind its back would only confuse."""
    sys.stdout.flush()
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (STDOUT, STDERR):
        os.dup2(nowhere, stream)
