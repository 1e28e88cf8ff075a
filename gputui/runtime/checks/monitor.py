"""The runtime tells the monitor what the program asks of it, and the monitor reports what is wrong with that."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from numpy.typing import NDArray

from gputui.executor.executor import Executor, Outcome
from gputui.executor.memory import Allocation, Ends, Memory
from gputui.kinds import Kind
from gputui.problem import Place, Problem
from gputui.profile.profile import Direction
from gputui.runtime.checks.fence import Fence
from gputui.runtime.checks.order import Order
from gputui.runtime.checks.pages import own_pages
from gputui.runtime.checks.pending import Pending, Use, describe
from gputui.runtime.checks.spans import spans_of, without
from gputui.runtime.findings import Findings
from gputui.runtime.host import Host
from gputui.runtime.timeline import Event, Stream

COPIES = {"HtoD": "the copy to the device", "DtoH": "the copy to the host", "DtoD": "the copy", "memset": "the memset"}


class Monitor:
    def __init__(self, executor: Executor, memory: Memory, host: Host, findings: Findings, default: Stream) -> None:
        assert executor.checker
        self.order = Order(default)
        self._checker = executor.checker
        self._memory = memory
        self._host = host
        self._findings = findings
        self._pending = Pending()
        self._fence = Fence(self._pending)
        self._depth = 0

    @contextmanager
    def during(self, call: AbstractContextManager[None]) -> Iterator[None]:
        """The runtime itself may touch any memory."""
        with call:
            self._depth += 1
            self._fence.open()
            try:
                yield
            finally:
                self._depth -= 1
                if not self._depth:
                    self._fence.close()

    def expect_overlap(self) -> None:
        """From now on a kernel may run beside something else, so its exact bytes matter."""
        self._checker.exact_footprints = True

    def allocate_on_host(self, size: int, kind: str) -> Allocation:
        allocation = self._memory.adopt(own_pages(size), kind, self._host.place)
        self._fence.owns_its_pages.add(allocation)
        self.expect_overlap()
        return allocation

    def released(self, allocation: Allocation) -> None:
        self._pending.forget(allocation)
        if allocation.address == allocation.host:
            with self.during(nullcontext()):  # A garbage collector frees between calls.
                self._fence.refresh()

    def waited(self, what: Stream | Event | None) -> None:
        self.order.host_waits(what)
        self._pending.forget_finished()
        self._fence.refresh()

    def launched(self, kernel: str, stream: Stream, outcome: Outcome) -> None:
        work, is_exact = self.order.issue(stream), self._checker.exact_footprints
        for allocation, touched in outcome.footprint.items():
            for how, spans, line in (
                ("write", without(touched.writes, touched.atomics), touched.writer),
                ("atomic", touched.atomics, touched.writer),
                ("read", touched.reads, touched.reader),
            ):
                if len(spans):
                    self._add(allocation, Use(work, kernel, how, spans, _places(line, self._host.place), is_exact))

    def copied(self, direction: Direction, ends: Ends, stream: Stream, blocking: bool) -> None:
        target, source = (None if view is None else self._memory.holding(view.ctypes.data) for view in ends)
        self._follow_initialisation(ends, target, source)
        stays_on_device = direction in ("DtoD", "memset") and all(
            end.address != end.host for end in (target, source) if end
        )
        host_waits = not stays_on_device if blocking else direction == "DtoH" and target is None
        is_sure = not blocking  # cudaMemset need not wait, though programs that count on it usually get away with it.
        work, places = self.order.issue(stream), _places(self._host.place)
        for allocation, view, how in ((target, ends.target, "write"), (source, ends.source, "read")):
            if allocation and view is not None and view.size:
                spans = spans_of(view, allocation.host)
                self._add(allocation, Use(work, COPIES[direction], how, spans, places, is_sure))
        if host_waits:
            self.waited(stream)

    def is_being_written(self, allocation: Allocation) -> bool:
        """Whether work that the host has not waited for writes it."""
        return any(use.how != "read" and use.work.is_pending for use in self._pending.uses(allocation))

    def excuse(self, address: int, place: Place | None) -> bool:
        """Host code faulted at `address`. Whether the fence caused that, and now lets it through."""
        allocation = self._memory.holding(address)
        if allocation is None or allocation.address != allocation.host:
            return False
        with self._host.clock:
            if race := self._fence.let_through(allocation, address, place):
                self._findings.add(race)
        return True

    def _add(self, allocation: Allocation, use: Use) -> None:
        for race in self._pending.add(allocation, use):
            self._findings.add(race)
        self._fence.guard(allocation, use)

    def _follow_initialisation(self, ends: Ends, target: Allocation | None, source: Allocation | None) -> None:
        from_device = ends.source if source and source.kind == "device" else None
        if target and target.kind == "device" and ends.target is not None:
            if from_device is None:
                self._checker.written(ends.target)
            else:
                self._checker.copied(ends.target, from_device)
        elif source and from_device is not None:
            self._check_written(source, from_device)

    def _check_written(self, source: Allocation, view: NDArray[Any]) -> None:
        if unwritten := self._checker.unwritten_bytes(view):
            is_all = unwritten >= view.nbytes
            share = "any" if is_all else f"{unwritten:,}"
            message = f"Nothing has written {share} of the {view.nbytes:,} bytes copied here from {describe(source)}."
            advice = "New device memory holds anything. Check that a kernel writes all of it, or clear it first."
            is_error = is_all and not self._findings.has_error  # A launch that failed explains it.
            places = _places(self._host.place, source.place)
            self._findings.add(
                Problem(Kind.UNINITIALIZED_GLOBAL, message, advice, places, "error" if is_error else "warning")
            )


def _places(*places: Place | None) -> tuple[Place, ...]:
    return tuple(place for place in places if place)
