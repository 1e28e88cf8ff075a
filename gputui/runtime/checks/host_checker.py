"""Follows what the program asks of the runtime, and reports races and reads of memory that nothing has written."""

from gputui.executor.execution import Outcome
from gputui.executor.memory import Allocation
from gputui.kinds import Kind
from gputui.problem import Place, Problem
from gputui.profile.profile import Direction
from gputui.runtime.checks.order import StreamOrder
from gputui.runtime.checks.page_guard import PageGuard
from gputui.runtime.checks.pending import Pending, Use, describe
from gputui.runtime.checks.spans import spans_of, without
from gputui.runtime.findings import Findings
from gputui.runtime.gpu import Gpu
from gputui.runtime.host import Host
from gputui.runtime.observer import Observer
from gputui.runtime.timeline import Awaited, Stream
from gputui.runtime.work import Copy, Done, HostCall, Launch, Memset, Record, Routine, StreamOrdered, View, Wait

COPIES = {
    "HtoD": "the copy to the device",
    "DtoH": "the copy to the host",
    "DtoD": "the copy",
    "PtoP": "the copy between GPUs",
    "memset": "the memset",
}


class HostChecker(Observer):
    def __init__(self, gpus: list[Gpu], host: Host, findings: Findings) -> None:
        assert gpus[0].executor.checker
        self._order = StreamOrder([gpu.timeline.default_stream for gpu in gpus])
        self._checker = gpus[0].executor.checker
        self._checker.exact_footprints = len(gpus) > 1
        self._memory = gpus[0].memory
        self._host = host
        self._findings = findings
        self._pending = Pending()
        self._guard = PageGuard(self._pending)
        self._depth = 0

    def call_began(self) -> None:
        """The runtime itself may touch any memory."""
        self._depth += 1
        self._guard.unprotect()

    def call_ended(self) -> None:
        self._depth -= 1
        if not self._depth:
            self._guard.protect()

    def stream_created(self) -> None:
        """From now on a kernel may run beside something else, so its exact bytes matter."""
        self._checker.exact_footprints = True

    def allocated(self, allocation: Allocation) -> None:
        self._checker.exact_footprints |= allocation.is_on_host

    def released(self, allocation: Allocation) -> None:
        self._pending.forget(allocation)
        if allocation.is_on_host:
            self.call_began()  # A garbage collector frees between calls.
            self._guard.refresh()
            self.call_ended()

    def host_waited(self, what: Awaited) -> None:
        self._order.host_waits(what)
        self._pending.forget_finished()
        self._guard.refresh()

    def after(self, done: Done) -> None:
        match done.work:
            case Launch(kernel) if done.outcome:
                self._launched(kernel.name, done.stream, done.outcome, done.was_set_aside)
            case Routine():
                self._computed(done.work, done.stream)
            case Copy(direction, target, source, blocking=blocking):
                self._copied(direction, target, source, done.stream, blocking)
            case Memset(target, blocking=blocking):
                self._copied("memset", target, None, done.stream, blocking)
            case StreamOrdered(allocation, frees):
                whole, how = spans_of(allocation.data, allocation.host), "free" if frees else "allocate"
                who = "cudaFreeAsync" if frees else "cudaMallocAsync"
                self._add(allocation, Use(self._order.issue(done.stream), who, how, whole, self._host.here))
            case Record(event):
                self._order.record(event, done.stream)
            case Wait(event):
                self._order.stream_waits(done.stream, event)
            case HostCall():
                self.host_waited(done.stream)

    def _launched(self, kernel: str, stream: Stream, outcome: Outcome, was_set_aside: bool) -> None:
        ticket, is_exact = self._order.issue(stream), self._checker.exact_footprints
        # The host may be meant to watch its memory while the kernel runs, or another stream to write it.
        signals = any(touched.is_signalled and each.kind == "pinned" for each, touched in outcome.footprint.items())
        for allocation, touched in outcome.footprint.items():
            if was_set_aside or (signals and allocation.is_on_host):
                continue
            for how, spans, line in (
                ("write", without(touched.writes, touched.atomics), touched.writer),
                ("atomic", touched.atomics, touched.writer),
                ("read", touched.reads, touched.reader),
            ):
                if len(spans):
                    self._add(allocation, Use(ticket, kernel, how, spans, _places(line, self._host.place), is_exact))

    def _computed(self, routine: Routine, stream: Stream) -> None:
        ticket = self._order.issue(stream)
        for how, views in (("read", routine.reads), ("write", routine.writes)):
            for view in views:
                if not (view.size and (allocation := self._memory.holding(view.ctypes.data))):
                    continue
                self._add(allocation, Use(ticket, routine.name, how, spans_of(view, allocation.host), self._host.here))
                if how == "write":
                    self._checker.written(view)
                elif self._checker.unwritten_bytes(view) == view.nbytes:
                    self._report_unwritten(allocation, view, f"that {routine.name} reads")

    def _copied(self, direction: Direction, written: View, read: View | None, stream: Stream, blocking: bool) -> None:
        target, source = (None if view is None else self._memory.holding(view.ctypes.data) for view in (written, read))
        self._follow_initialisation(written, read, target, source)
        stays_on_device = direction in ("DtoD", "PtoP", "memset") and not any(
            end.is_on_host for end in (target, source) if end
        )
        host_waits = not stays_on_device if blocking else direction == "DtoH" and target is None
        is_sure = not blocking  # cudaMemset need not wait, though programs that count on it usually get away with it.
        ticket = self._order.issue(stream)
        for allocation, view, how in ((target, written, "write"), (source, read, "read")):
            if allocation and view is not None and view.size:
                spans = spans_of(view, allocation.host)
                self._add(allocation, Use(ticket, COPIES[direction], how, spans, self._host.here, is_sure))
        if host_waits:
            self.host_waited(stream)

    def is_being_written(self, allocation: Allocation) -> bool:
        """Whether work that the host has not waited for writes it."""
        return any(use.how != "read" and use.ticket.is_pending for use in self._pending.uses(allocation))

    def handle_page_fault(self, address: int, place: Place | None) -> bool:
        """Host code faulted at `address`. Whether the page guard caused that, and now lets it through."""
        allocation = self._memory.holding(address)
        if allocation is None or not allocation.is_on_host:
            return False
        with self._host.clock:
            if race := self._guard.let_through(allocation, address, place):
                self._findings.add(race)
        return True

    def _add(self, allocation: Allocation, use: Use) -> None:
        for race in self._pending.add(allocation, use):
            self._findings.add(race)
        self._guard.guard(allocation, use)

    def _follow_initialisation(
        self, written: View, read: View | None, target: Allocation | None, source: Allocation | None
    ) -> None:
        from_device = read if source and source.kind == "device" else None
        if target and target.kind == "device":
            if from_device is None:
                self._checker.written(written)
            else:
                self._checker.copied(written, from_device)
        elif source and from_device is not None:
            self._report_unwritten(source, from_device, "copied here")

    def _report_unwritten(self, source: Allocation, view: View, use: str) -> None:
        if unwritten := self._checker.unwritten_bytes(view):
            is_all = unwritten >= view.nbytes
            share = "any" if is_all else f"{unwritten:,}"
            message = f"Nothing has written {share} of the {view.nbytes:,} bytes {use} from {describe(source)}."
            advice = "New device memory holds anything. Check that a kernel writes all of it, or clear it first."
            is_error = is_all and not self._findings.has_error  # A launch that failed explains it.
            places = _places(self._host.place, source.place)
            self._findings.add(
                Problem(Kind.UNINITIALIZED_GLOBAL, message, advice, places, "error" if is_error else "warning")
            )


def _places(*places: Place | None) -> tuple[Place, ...]:
    return tuple(place for place in places if place)
