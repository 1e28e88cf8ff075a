"""One GPU: it executes work as soon as it is submitted, and defers only the work's time."""

from collections.abc import Callable
from itertools import count

import numpy as np
from msgspec.structs import replace
from numpy.lib.array_utils import byte_bounds

from gputui.device.features import PAGE_FAULTS
from gputui.device.transfer import copy_ns
from gputui.executor.execution import Execution, Outcome
from gputui.executor.executor import Executor
from gputui.executor.memory import Allocation, Memory
from gputui.executor.migration import Home, granules_of
from gputui.executor.progress import Reporter
from gputui.executor.waiting import Patience
from gputui.profile.constants import DEFAULT_STREAM_ID
from gputui.profile.profile import Direction
from gputui.runtime.checks.peers import peer_fault
from gputui.runtime.observer import Observer
from gputui.runtime.settings import Settings
from gputui.runtime.timeline import Stream, Timeline
from gputui.runtime.work import Copy, Done, Launch, Memset, Prefetch, Record, Routine, View, Wait, Work

CACHED_VIEWS = 3
"""Of a batch's many matrices, only the last are noted as being in the L2."""


def gpus_for(settings: Settings, report: Reporter, observers: list[Observer]) -> list["Gpu"]:
    device, stream_ids = settings.device, count(DEFAULT_STREAM_ID)
    if settings.flush_caches:
        device = replace(device, launch_floor=device.launch_floor + device.stalls.counters)
    memory = Memory(has_peers=settings.gpus > 1)
    executor = Executor(device, memory, settings.cores, report, settings.check, settings.strict_bounds)
    executor.repeats.is_on &= settings.reuses_launches and settings.stepping is None
    timelines = [Timeline(settings.device, number, stream_ids) for number in range(settings.gpus)]
    return [Gpu(settings, executor, timeline, observers) for timeline in timelines]


def move_bytes(target: View, source: View) -> None:
    if target.flags.writeable:
        np.copyto(target, source)


class Gpu:
    """All of a run's GPUs share one executor, with its memory and its caches."""

    def __init__(self, settings: Settings, executor: Executor, timeline: Timeline, observers: list[Observer]) -> None:
        self.device = settings.device
        self.executor, self.memory = executor, executor.memory
        self.timeline = timeline
        self.number = timeline.default_stream.gpu
        self.peers: set[int] = set()
        """The other GPUs whose memory its kernels may use."""
        self.move_bytes: Callable[[View, View], None] = move_bytes
        self._sample = settings.sample
        self._flushes_caches = settings.flush_caches
        self._observers = observers

    def submit(self, stream: Stream, work: Work, now: float) -> Done | Execution:
        """A launch that waits for someone else is set aside, until `complete`."""
        for observer in self._observers:
            observer.before(work)
        if not isinstance(work, Launch):
            self._note_writes(work)
            return self._announce(self._perform(stream, work, now))
        if self.memory.managed and not self.device.has(PAGE_FAULTS):
            for allocation in self.memory.managed:
                self._prefetch(stream, now, Prefetch(allocation, 0, allocation.size, to_device=True))
        if self._flushes_caches:
            self.executor.caches.l2.ways.fill(0)
        if outcome := self.executor.reuse(work.kernel, work.config, work.parameters):
            return self._announce(self._place(stream, work, now, outcome, outcome.ns))
        execution = self.executor.begin(work.kernel, work.config, work.parameters, self._sample)
        outcome = self.executor.advance(execution, self.patience)
        return self._announce(self._place(stream, work, now, outcome, outcome.ns)) if outcome else execution

    def complete(self, stream: Stream, work: Work, now: float, outcome: Outcome, ended: float) -> Done:
        assert isinstance(work, Launch)
        ns = max(outcome.ns, ended - max(now, self.timeline.drained(stream)))
        return self._announce(self._place(stream, work, now, outcome, ns)._replace(was_set_aside=True))

    @property
    def patience(self) -> Patience:
        return Patience.FOR_HOST_AND_STREAMS if self.timeline.has_other_streams else Patience.FOR_HOST

    def _note_writes(self, work: Work) -> None:
        for view in (
            work.writes if isinstance(work, Routine) else [work.target] if isinstance(work, Copy | Memset) else ()
        ):
            if allocation := self.memory.holding(view.ctypes.data):
                allocation.writes += 1

    def _announce(self, done: Done) -> Done:
        for observer in self._observers:
            observer.after(done)
        return done

    def _place(self, stream: Stream, work: Launch, now: float, outcome: Outcome, ns: float) -> Done:
        start = self.timeline.add_kernel(stream, now, ns, outcome.share)
        if self.memory.has_peers and not outcome.fault:
            outcome = outcome._replace(fault=peer_fault(work, outcome.touched, self.number, self.peers))
        self.executor.prints.stamp(start + ns)
        return Done(work, stream, start, ns, outcome)

    def _perform(self, stream: Stream, work: Work, now: float) -> Done:
        match work:
            case Copy():
                self.move_bytes(self._as_gpu_sees(work.target), self._as_gpu_sees(work.source))
                if work.direction != "DtoH":
                    self._fill_cache(work.target, from_host=work.direction == "HtoD")
                return Done(
                    work, stream, *self._transfer(stream, now, work.direction, work.size, work.pinned, work.untouched)
                )
            case Memset():
                self._as_gpu_sees(work.target).fill(work.value % 256**work.target.itemsize)
                self._fill_cache(work.target, from_host=False)
                return Done(work, stream, *self._transfer(stream, now, "memset", work.target.nbytes, False))
            case Routine():
                return self._compute(stream, work, now)
            case Prefetch():
                self._prefetch(stream, now, work)
            case Record(event):
                self.timeline.add_event(stream, now, event)
            case Wait(event):
                self.timeline.hold(stream, event.time or 0.0)
        return Done(work, stream, self.timeline.drained(stream))

    def _compute(self, stream: Stream, work: Routine, now: float) -> Done:
        views = (*work.reads, *work.writes)
        ns = work.ns + (self._migrate(views) if self.memory.managed else 0)
        with np.errstate(all="ignore"):
            work.compute(*map(self._as_gpu_sees, views))
        for view in views[-CACHED_VIEWS:]:
            self._fill_cache(view, from_host=False)
        return Done(work, stream, self.timeline.add_kernel(stream, now, ns, 1), ns)

    def _migrate(self, views: tuple[View, ...]) -> float:
        touched: dict[Allocation, None] = {}
        for low, high in map(byte_bounds, views):
            if (allocation := self.memory.holding(low)) and allocation.granules is not None:
                allocation.granules[granules_of(allocation, low - allocation.host, high - low)] = True
                touched[allocation] = None
        self.executor.migration.before_launch(list(touched))
        return self.executor.migration.fault_in(list(touched), was_sampled=False)

    def _prefetch(self, stream: Stream, now: float, work: Prefetch) -> None:
        wanted, to = granules_of(*work[:3]), Home.DEVICE if work.to_device else Home.HOST
        if size := self.executor.migration.move(work.allocation, wanted, to, by_faults=False)[0]:
            self._transfer(stream, now, "HtoD" if work.to_device else "DtoH", size, True)

    def _as_gpu_sees(self, view: View) -> View:
        """A copy moves no managed memory from one side to the other."""
        allocation = self.memory.holding(view.ctypes.data) if self.memory.managed and view.size else None
        if allocation is None or allocation.twin is None:
            return view
        low, high = byte_bounds(view)
        self.executor.migration.populate(allocation, granules_of(allocation, low - allocation.host, high - low))
        return np.ndarray(view.shape, view.dtype, allocation.twin, view.ctypes.data - allocation.host, view.strides)

    def _transfer(
        self, stream: Stream, now: float, direction: Direction, size: int, pinned: bool, untouched: int = 0
    ) -> tuple[float, float]:
        ns = copy_ns(self.device, direction, size, pinned) + untouched / self.device.host.first_touch_rate
        return self.timeline.add_copy(stream, now, ns, direction), ns

    def _fill_cache(self, target: View, from_host: bool) -> None:
        low, high = byte_bounds(target)
        if allocation := self.memory.holding(low):
            self.executor.caches.written(allocation.physical + low - allocation.host, high - low, from_host)
