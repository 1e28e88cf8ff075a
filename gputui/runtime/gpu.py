"""One GPU: it executes work as soon as it is submitted, and defers only the work's time."""

from collections.abc import Callable
from typing import assert_never

import numpy as np
from numpy.lib.array_utils import byte_bounds

from gputui.device.transfer import copy_ns
from gputui.executor.executor import Executor, Reporter
from gputui.executor.memory import Memory
from gputui.profile.profile import Direction
from gputui.runtime.observer import Observer
from gputui.runtime.settings import Settings
from gputui.runtime.timeline import Stream, Timeline
from gputui.runtime.work import Copy, Done, HostCall, Launch, Memset, Prefetch, Record, View, Wait, Work


def move_bytes(target: View, source: View) -> None:
    if target.flags.writeable:
        np.copyto(target, source)


class Gpu:
    def __init__(self, settings: Settings, report: Reporter, observers: list[Observer]) -> None:
        self.device = settings.device
        self.memory = Memory()
        self.timeline = Timeline(self.device)
        self.executor = Executor(self.device, self.memory, settings.cores, report, settings.check)
        self.move_bytes: Callable[[View, View], None] = move_bytes
        self._sample = settings.sample
        self._observers = observers

    def submit(self, stream: Stream, work: Work, now: float) -> Done:
        for observer in self._observers:
            observer.before(work)
        done = self._perform(stream, work, now)
        for observer in self._observers:
            observer.after(done)
        return done

    def _perform(self, stream: Stream, work: Work, now: float) -> Done:
        match work:
            case Launch():
                outcome = self.executor.run(work.kernel, work.config, work.parameters, self._sample)
                start = self.timeline.add_kernel(stream, now, outcome.ns, outcome.share)
                self.executor.prints.stamp(start + outcome.ns)
                return Done(work, stream, start, outcome.ns, outcome)
            case Copy():
                self.move_bytes(work.target, work.source)
                if work.direction != "DtoH":
                    self._fill_cache(work.target, from_host=work.direction == "HtoD")
                return Done(work, stream, *self._transfer(stream, now, work.direction, work.size, work.pinned))
            case Memset():
                work.target.fill(work.value & 0xFF)
                self._fill_cache(work.target, from_host=False)
                return Done(work, stream, *self._transfer(stream, now, "memset", work.target.nbytes, False))
            case Prefetch(allocation, size, to_device):
                migration = self.executor.migration
                if bool(migration.on_host([allocation])) == to_device:
                    self._transfer(stream, now, "HtoD" if to_device else "DtoH", size, True)
                (migration.to_device if to_device else migration.to_host)(allocation)
            case Record(event):
                self.timeline.add_event(stream, now, event)
            case Wait(event):
                self.timeline.hold(stream, event.time or 0.0)
            case HostCall():
                pass
            case _:
                assert_never(work)
        return Done(work, stream, self.timeline.drained(stream))

    def _transfer(
        self, stream: Stream, now: float, direction: Direction, size: int, pinned: bool
    ) -> tuple[float, float]:
        ns = copy_ns(self.device, direction, size, pinned)
        return self.timeline.add_copy(stream, now, ns, direction), ns

    def _fill_cache(self, target: View, from_host: bool) -> None:
        low, high = byte_bounds(target)
        if allocation := self.memory.holding(low):
            self.executor.caches.written(allocation.physical + low - allocation.host, high - low, from_host)
