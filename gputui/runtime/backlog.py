"""Work that cannot be done yet: a kernel that waits for the host or another stream, and all behind it."""

import _thread
import threading
from dataclasses import dataclass
from time import monotonic  # Bound now, before a front end puts the virtual clock in its place.

from gputui.executor.execution import Execution
from gputui.executor.waiting import Patience
from gputui.runtime.gpu import Gpu
from gputui.runtime.host import CallState, Host
from gputui.runtime.observer import Observed, Observer
from gputui.runtime.timeline import Awaited, Event, Stream
from gputui.runtime.work import Copy, Done, Record, Wait, Work

POLL_SECONDS = 0.001
GRACE_SECONDS = 3.0
"""While one host thread waits for a kernel, another has this long to release it."""


@dataclass(eq=False)
class Queued:
    stream: Stream
    work: Work
    submitted: float
    call: CallState
    execution: Execution | None = None
    last_run: float = 0


class Backlog:
    def __init__(self, gpus: list[Gpu], host: Host, observers: list[Observer]) -> None:
        self.queued: list[Queued] = []
        self.faulted: Done | None = None
        """A launch that failed after its call had returned, until the host is told."""
        self._gpus = gpus
        self._host = host
        self._observers = observers
        self._is_polling = False

    def submit(self, stream: Stream, work: Work) -> Done | None:
        """None if it must wait."""
        now, execution = self._host.clock.wall(), None
        if not (self.queued and self._is_held(stream, work, self.queued)):
            if isinstance(begun := self._gpus[stream.gpu].submit(stream, work, now), Done):
                return begun
            execution = begun
        elif isinstance(work, Copy) and work.direction == "HtoD" and not work.pinned:
            work = work._replace(source=work.source.copy())  # The program may reuse pageable memory at once.
        self.queued.append(Queued(stream, work, now, self._host.current_call, execution, now))
        if not self._is_polling:
            self._is_polling = True
            _thread.start_new_thread(self._poll, ())  # Unlike a `Thread`, the program never sees or joins it.
        return None

    def holds(self, what: Awaited) -> bool:
        """Whether waiting for a stream, an event or a whole GPU means waiting for some of this."""
        if not self.queued:
            return False
        if isinstance(what, int):
            return any(each.stream.gpu == what for each in self.queued)
        if isinstance(what, Event):
            return any(isinstance(each.work, Record) and each.work.event is what for each in self.queued)
        return self._is_held(what, None, self.queued)

    def finish(self, what: Awaited) -> None:
        """The host waits, so a kernel that only it could release times out or deadlocks."""
        deadline = monotonic() + GRACE_SECONDS
        while self.holds(what):
            if self.advance():
                continue
            executions = [each.execution for each in self.queued if each.execution]
            may_be_released = any(each.polls_host and not each.plan.kernel.waits_on_clock for each in executions)
            if may_be_released and monotonic() < deadline:
                threading.Event().wait(POLL_SECONDS)
                self._host.clock.spend(POLL_SECONDS * 1e9)
            else:
                self._try(self.queued[0], Patience.NONE)

    def advance(self) -> bool:
        """Gives all that is not held a turn. Whether anything was done."""
        before = len(self.queued)
        for each in list(self.queued):
            if each in self.queued and not self._is_held(
                each.stream, each.work, self.queued[: self.queued.index(each)]
            ):
                self._try(each, self._gpus[each.stream.gpu].patience)
        return len(self.queued) < before

    def _try(self, queued: Queued, patience: Patience) -> None:
        gpu, now = self._gpus[queued.stream.gpu], self._host.clock.wall()
        with self._host.as_during(queued.call):
            if queued.execution is None:
                result = gpu.submit(queued.stream, queued.work, queued.submitted)
            elif outcome := gpu.executor.advance(queued.execution, patience, now - queued.last_run):
                result = gpu.complete(queued.stream, queued.work, queued.submitted, outcome, now)
            else:
                result = queued.execution
        queued.last_run = now
        if isinstance(result, Execution):
            queued.execution = result
            return
        self.queued.remove(queued)
        if result.outcome and result.outcome.fault:
            self.faulted = self.faulted or result
            self.queued.clear()  # A fault stops the whole device.

    def _is_held(self, stream: Stream, work: Work | None, earlier: list[Queued]) -> bool:
        default = self._gpus[stream.gpu].timeline.default_stream
        return any(
            each.stream is stream
            or (
                each.stream.gpu == stream.gpu
                and each.stream.blocking
                and stream.blocking
                and default in (each.stream, stream)
            )
            or (isinstance(work, Wait) and isinstance(each.work, Record) and each.work.event is work.event)
            for each in earlier
        )

    def _poll(self) -> None:
        """Host code may release a kernel, and wait for its answer, without any CUDA call."""
        while True:
            threading.Event().wait(POLL_SECONDS)
            with self._host.clock, Observed(self._observers):
                self.advance()
                if not self.queued:
                    self._is_polling = False
                    return
