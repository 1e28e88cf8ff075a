"""Turns a trace into a measured `Profile`."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from gputui.hardware.names import call_name, kernel_names
from gputui.hardware.records import CallRecord, CopyRecord, KernelRecord, Overhead, Trace
from gputui.hardware.setup import InstalledGpu
from gputui.hardware.stopwatches import Stopwatches
from gputui.kinds import Kind
from gputui.problem import Place, Problem
from gputui.profile.profile import Activity, Call, Copy, Direction, Launch, Profile, Setup, SyncMode

DIRECTIONS: dict[int, Direction] = {0: "memset", 1: "HtoD", 2: "DtoH", 3: "HtoD", 4: "DtoH"}
"""A copy's direction by CUPTI's route, where a CUDA array counts as the device. The rest stay within devices."""
HOST_TO_HOST, PINNED = 9, 2
CONTEXT, CUPTIS_RESOURCES = -1, 3 << 16
ONE_TIME = {
    CONTEXT: "creating the context",
    1: "compiling PTX",
    4 << 16: "loading the code",
    5 << 16: "loading the code",
}
"""One-time costs, by CUPTI's kind of overhead. The other kinds are its own."""
CUPTIS_OWN = "CUPTI's own work"
ONLY_WAITING = 6 << 16
SWITCHES = {"cudaProfilerStart": True, "cuProfilerStart": True, "cudaProfilerStop": False, "cuProfilerStop": False}
ADDED_CALLS = {
    -1: ("cuEventRecord", "cuEventCreate", "cuEventCreate", "cuCtxSynchronize"),
    1: ("cuEventRecord", "cuCtxSynchronize", "cuEventElapsedTime", "cuEventDestroy", "cuEventDestroy"),
}
"""Before and after a call that is timed alone, the nearest first."""
LONG_WAIT_NS = 200_000
UNFINISHED = Problem(
    Kind.UNFINISHED_WORK,
    "The program ended before the GPU had finished, so its last work has no time and is left out.",
    "Synchronise before the end.",
    severity="warning",
)


def profile_of(
    trace: Trace, card: InstalledGpu, command: tuple[str, ...], pid: int, from_start: bool = True
) -> Profile:
    calls = _programs_own(list(_outermost(trace.calls)), trace)
    costs = [cost for cost in trace.overheads if cost.cause != ONLY_WAITING]
    one_time = list(_disjoint([*_context_creation(calls, costs), *costs]))
    works = sorted((work for work in trace.works if 0 < work.start <= work.end), key=lambda work: work.correlation)
    zero = min((each.start for records in (calls, works, one_time) for each in records[:1]), default=0)
    hidden, stopwatches = set(_switched_off(calls, from_start)), Stopwatches(trace, calls, one_time)

    def place(correlation: int) -> Place | None:
        readings = trace.readings.get(correlation)
        return Place(os.path.abspath(command[0]), readings[0].line) if readings and readings[0].line else None

    launches, copies, busy_until = [], [], 0
    for work in works:
        common: dict[str, Any] = {
            "start": max(0, work.start - zero),
            "ns": work.end - work.start,
            "stream": work.stream,
            "correlation": work.correlation,
            "place": place(work.correlation),
            "timers": stopwatches.timers(work, busy_until),
        }
        busy_until = max(busy_until, work.end)
        if work.correlation in hidden:
            continue
        if isinstance(work, KernelRecord):
            launches.append(_launch(work, common))
        elif work.route != HOST_TO_HOST:
            copies.append(_copy(work, common))
    return Profile(
        command=command,
        pid=pid,
        device=card.name,
        gpu=card.gpu,
        source="measured",
        sync=_sync_mode([*launches, *copies]),
        launches=launches,
        copies=copies,
        calls=[
            Call(call.name, call.start - zero, call.end - call.start, call.correlation, place(call.correlation))
            for call in calls
            if call.correlation not in hidden
        ],
        timed_alone=bool(trace.alone),
        setups=_setups(one_time, zero),
        findings=[UNFINISHED] if len(works) < len(trace.works) else [],
    )


def _launch(record: KernelRecord, common: dict[str, Any]) -> Launch:
    kernel, signature = kernel_names(record.symbol)
    shape = {name: getattr(record, name) for name in ("grid", "block", "registers", "static_shared", "dynamic_shared")}
    return Launch(kernel=kernel, signature=signature, analysis=None, **shape, **common)


def _copy(record: CopyRecord, common: dict[str, Any]) -> Copy:
    pinned = PINNED in (record.source_memory, record.target_memory)
    return Copy(direction=DIRECTIONS.get(record.route, "DtoD"), bytes=record.bytes, pinned=pinned, **common)


def _outermost(calls: Iterable[CallRecord]) -> Iterator[CallRecord]:
    """The runtime's own calls to the driver would be counted twice."""
    ends: dict[int, int] = {}
    for call in sorted(calls, key=lambda call: (call.start, -call.end)):
        if call.name and 0 < call.start <= call.end and call.end > ends.get(call.thread, 0):
            ends[call.thread] = call.end
            yield call._replace(name=call_name(call.name))


def _programs_own(calls: list[CallRecord], trace: Trace) -> list[CallRecord]:
    """Without those by which the tracer timed others alone."""
    ours = set()
    for index, call in enumerate(calls):
        for step, names in ADDED_CALLS.items() if call.correlation in trace.alone else ():
            nearby = (calls[at] for at in range(index + step, len(calls) if step > 0 else -1, step))
            same_thread = (each for each in nearby if each.thread == call.thread)
            ours |= {each for name, each in zip(names, same_thread, strict=False) if each.name == name}
    return [call for call in calls if call not in ours]


def _context_creation(calls: Iterable[CallRecord], costs: Iterable[Overhead]) -> Iterator[Overhead]:
    """It hides in whichever call comes first, and ends when CUPTI has given the new context its buffers."""
    ends = sorted(cost.end for cost in costs if cost.cause == CUPTIS_RESOURCES)
    if ends and (call := next((call for call in calls if call.start <= ends[0] <= call.end), None)):
        yield Overhead(CONTEXT, call.start, max(end for end in ends if end <= call.end))


def _disjoint(costs: Iterable[Overhead]) -> Iterator[Overhead]:
    end = 1
    for cost in sorted(costs, key=lambda cost: (cost.start, -cost.end)):
        if cost.start and cost.end > max(end, cost.start):
            yield cost._replace(start=max(end, cost.start))
            end = cost.end


def _switched_off(calls: Iterable[CallRecord], recording: bool) -> Iterator[int]:
    for call in calls:
        recording = SWITCHES.get(call.name, recording)
        if not recording:
            yield call.correlation


def _setups(costs: Iterable[Overhead], zero: int) -> list[Setup]:
    """One for each cause, placed where it was first paid."""
    starts: dict[str, int] = {}
    totals: Counter[str] = Counter()
    for cost in costs:
        what = ONE_TIME.get(cost.cause, CUPTIS_OWN)
        starts.setdefault(what, cost.start - zero)
        totals[what] += cost.end - cost.start
    return [Setup(what, start, totals[what], None) for what, start in starts.items()]


def _sync_mode(works: Iterable[Activity]) -> SyncMode:
    """The program chooses it, and it shows in the CPU time of long waits."""
    waits = [(t.clock, t.synced) for work in works if (t := work.timers).clock and t.synced and work.ns > LONG_WAIT_NS]
    return "block" if 2 * sum(cpu for cpu, _ in waits) < sum(wall for _, wall in waits) else "spin"
