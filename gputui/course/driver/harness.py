"""The part of a driver that both languages share: it sets up each call, watches it, and collects its results."""

import os
import sys
from pathlib import Path

from gputui.course.driver.buffers import Buffer, make_buffer
from gputui.course.driver.plan import EntryCall, Reply, leave_reply, note_start, take_plan
from gputui.course.driver.shortcuts import HostShortcuts
from gputui.course.driver.swap import Swap
from gputui.course.format.entry import Entry
from gputui.kinds import Kind
from gputui.problem import Problem
from gputui.runtime.observer import Observer
from gputui.runtime.runtime import Runtime
from gputui.runtime.work import Copy, Done, Launch, Routine, View, Work

STDOUT, STDERR = 1, 2


class TestHarness(Observer):
    """For each call in turn: `begin`, the entry, `returned`, a wait for the device, and `collect`."""

    def __init__(self, folder: str, runtime: Runtime) -> None:
        self._folder = Path(folder)
        self._runtime = runtime
        plan = take_plan(self._folder)
        self.entry = plan.entry
        self.buffers: dict[str, Buffer] = {}
        self._calls = enumerate(plan.calls)
        runtime.host.pays_for_setup = False

    def begin(self) -> EntryCall | None:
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
        self._shortcuts = HostShortcuts(buffers, self.entry.arrays == "device")
        self._swap = Swap(buffers, call.others) if call.purpose == "swap" else None
        if self._swap:
            _silence()
        self._measuring = call.purpose == "measure"
        runtime.set_profiling(self._measuring)
        runtime.observers.append(self)
        return call

    def returned(self) -> None:
        runtime = self._runtime
        runtime.observers.remove(self)
        runtime.set_profiling(False)
        for buffer in self.buffers.values() if self.entry.arrays == "pinned" else ():
            if buffer.allocation and runtime.checker and runtime.checker.is_being_written(buffer.allocation):
                message = f"{self.entry.name} returns while the device may still be writing {buffer.parameter.name}."
                runtime.report(Problem(Kind.UNFINISHED_RESULTS, message, "Synchronise before it returns."))

    def collect(self) -> None:
        runtime = self._runtime
        with runtime.api("lesson", None):
            results = {name: each.data.tobytes() for name, each in self.buffers.items() if each.parameter.is_result}
            so_far = runtime.profile(())
            reply = Reply(results, self._shortcuts.verdict(), so_far.findings, so_far.migrations)
            leave_reply(self._folder, self._number, reply)
            for buffer in self.buffers.values():
                if buffer.allocation:
                    runtime.heap.release(buffer.allocation)

    def call_began(self) -> None:
        self._runtime.set_profiling(self._measuring)  # So that stopping the profiler hides nothing from a budget.

    def before(self, work: Work) -> None:
        if self._swap and isinstance(work, Launch | Routine):
            self._swap.launching(self._shared_with_host())

    def after(self, done: Done) -> None:
        work = done.work
        library = work.library if isinstance(work, Routine) else work.kernel.library if isinstance(work, Launch) else ""
        if library and not self.entry.libraries:
            self._shortcuts.used_library(library)
        if isinstance(work, Launch | Routine):
            if self._swap:
                self._swap.launched()
            self._shortcuts.launched(self._shared_with_host())
        elif isinstance(work, Copy) and work.target.size:
            self._shortcuts.copied(work.direction, work.target, work.source)
            if self._swap:
                self._swap.copied(work.direction, work.target, work.source)

    def _shared_with_host(self) -> list[View]:
        return [each.data for each in self._runtime.memory.allocations() if each.is_on_host and each.size]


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
