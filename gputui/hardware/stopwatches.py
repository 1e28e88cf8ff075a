"""The timing methods, read off a trace. Unless calls were timed alone, what the program never timed stays unknown."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from gputui.hardware.records import CallRecord, CopyRecord, KernelRecord, Overhead, Trace
from gputui.profile.profile import Timers

Work = KernelRecord | CopyRecord
UNKNOWN = Timers(None, None, None, None, None)
WAITS_FOR_ALL = ("cudaDeviceSynchronize", "cudaThreadSynchronize", "cuCtxSynchronize")
NEARBY_CALLS = 16
"""How far from a call its synchronise and its events are looked for."""


class Stopwatches:
    def __init__(self, trace: Trace, calls: Sequence[CallRecord], one_time: Sequence[Overhead]) -> None:
        """`calls` and `one_time` are in order of time, and none lies inside another."""
        self._trace, self._calls, self._one_time = trace, calls, one_time
        self._index = {call.correlation: index for index, call in enumerate(calls)}
        self._submitting = {work.correlation for work in trace.works}

    def timers(self, work: Work, busy_until: int) -> Timers:
        """`busy_until` is the end of all the work that was asked for earlier."""
        if (index := self._index.get(work.correlation)) is None:
            return UNKNOWN
        call = self._calls[index]
        begin = call.start + self._paid_once(call)
        if alone := self._trace.alone.get(work.correlation):
            returns, synced, cpu, between = (max(0, ns - (begin - call.start)) for ns in alone)
            is_enclosed = between >= work.end - work.start  # A non-blocking stream ignores the default one's events.
            return Timers(
                max(0, work.start - begin), returns, synced, between if is_enclosed else None, min(cpu, synced) or None
            )
        if busy_until > begin:
            if isinstance(work, KernelRecord) or busy_until > call.end:
                return Timers(None, call.end - begin, None, None, None)
            begin = busy_until  # A copy that waited in its call.
        starts, returns = max(0, work.start - begin), call.end - begin
        events = self._between_events(index) if begin == call.start else None
        if isinstance(work, CopyRecord) and work.end <= call.end:
            last, synced = call, returns
        elif wait := self._wait_for(work, index):
            dawdled = max(0, wait.start - max(call.end, work.end))
            last, synced = wait, wait.end - begin - dawdled
        else:
            return Timers(starts, returns, None, events, None)
        share = self._cpu_share(call, last)
        return Timers(starts, returns, synced, events, None if share is None else round(share * synced))

    def _paid_once(self, call: CallRecord) -> int:
        first, after = (bisect_left(self._one_time, at, key=lambda cost: cost.start) for at in (call.start, call.end))
        return sum(min(cost.end, call.end) - cost.start for cost in self._one_time[first:after])

    def _neighbours(self, index: int, step: int) -> Iterator[CallRecord]:
        """The same thread's calls on one side, as far as the next that gives the GPU work."""
        for at in range(index + step, index + step * NEARBY_CALLS, step):
            if not 0 <= at < len(self._calls) or self._calls[at].correlation in self._submitting:
                return
            if self._calls[at].thread == self._calls[index].thread:
                yield self._calls[at]

    def _wait_for(self, work: Work, index: int) -> CallRecord | None:
        waits = (call for call in self._neighbours(index, 1) if "Synchronize" in call.name)
        return next((call for call in waits if call.name in WAITS_FOR_ALL or call.end >= work.end), None)

    def _between_events(self, index: int) -> int | None:
        before, after = (self._first_event(self._neighbours(index, step)) for step in (-1, 1))
        return after - before if before and after and after > before else None

    def _first_event(self, calls: Iterable[CallRecord]) -> int | None:
        for call in calls:
            if call.correlation in self._trace.events:
                return self._trace.events[call.correlation]
            if "Synchronize" in call.name:
                break
        return None

    def _cpu_share(self, first: CallRecord, last: CallRecord) -> float | None:
        """A share, because the clocks are read just outside the span that CUPTI times."""
        entries, exits = (self._trace.readings.get(call.correlation) for call in (first, last))
        if not (entries and exits) or exits[-1].cpu <= entries[0].cpu or exits[-1].wall <= entries[0].wall:
            return None
        return min(1, (exits[-1].cpu - entries[0].cpu) / (exits[-1].wall - entries[0].wall))
