"""The timing-methods table: the same work as each stopwatch sees it, and why they disagree."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean

from msgspec import Struct

from gputui.files.text import one_line
from gputui.profile.profile import Activity, Copy, Profile, SyncMode
from gputui.reports.labels import copy_name, origin, short_names
from gputui.reports.units import format_time

SETUPS_NAMED = 4


class Method(Struct, frozen=True):
    heading: tuple[str, str]
    read: Callable[[Activity], int | None]
    sees: str

    @property
    def name(self) -> str:
        return " ".join(self.heading).strip()


def _overhead(work: Activity) -> int | None:
    return None if work.timers.synced is None else work.timers.synced - work.ns


METHODS = (
    Method(("", "Profiler"), lambda work: work.ns, "only the time for which the GPU works"),
    Method(("CUDA", "events"), lambda work: work.timers.events, "that, and the GPU's idle wait for the call to arrive"),
    Method(
        ("gettimeofday", "no sync"),
        lambda work: work.timers.returns,
        "the call alone: a launch returns before its kernel ends, while most copies wait",
    ),
    Method(
        ("gettimeofday", "with sync"), lambda work: work.timers.synced, "the call, the work and the wait for its end"
    ),
    Method(("", "clock()"), lambda work: work.timers.clock, "CPU time, {clock}"),
    Method(("Launch", "overhead"), _overhead, "gettimeofday with sync, less the profiler's time"),
)
CLOCK_SEES: dict[SyncMode, str] = {
    "spin": "which keeps up only because the host spins while it waits (try --sync block)",
    "block": "which misses the wait, because the host sleeps through it",
}
MEASURED_SEES = {
    "CUDA events": "that, and the GPU's idle wait; empty unless the program records events around the one call",
    "gettimeofday no sync": "the CUDA call alone, without the time that Python takes to make it",
    "gettimeofday with sync": "the call, the work and the wait; empty unless the program waits for that work alone",
    "clock()": "the thread's CPU time over that span; empty without it, or where the CPU's clock is too coarse",
    "Launch overhead": "gettimeofday with sync, less the profiler's time; empty without it",
}
"""Nothing is added to a measured program, so a stopwatch that it gives no occasion for stays empty."""
ALONE_SEES = {
    "gettimeofday no sync": MEASURED_SEES["gettimeofday no sync"],
    "gettimeofday with sync": "the call, the work and the wait; each was timed alone, so overlap is lost",
    "clock()": "the thread's CPU time over that span; empty where the CPU's clock is too coarse",
}


class Timing(Struct, frozen=True):
    """One kernel, or one kind of copy."""

    name: str
    calls: int
    times: tuple[float | None, ...]
    """The average call by each of `METHODS`."""


def timings(profile: Profile) -> list[Timing]:
    return [timing_of(name, works) for name, works in works_by_name(profile).items()]


def timing_of(name: str, works: list[Activity]) -> Timing:
    return Timing(one_line(name), len(works), tuple(_average(method, works) for method in METHODS))


def works_by_name(profile: Profile) -> dict[str, list[Activity]]:
    """Kernels, then copies, each in order of first use."""
    names = short_names(profile)
    groups: dict[str, list[Activity]] = defaultdict(list)
    for launch in profile.launches:
        groups[names[launch.signature]].append(launch)
    for copy in profile.copies:
        groups[_kind_of(copy)].append(copy)
    return groups


def explanations(profile: Profile) -> list[tuple[str, str]]:
    """Each method's name, and what it sees."""
    sees = {method.name: method.sees.format(clock=CLOCK_SEES[profile.sync]) for method in METHODS}
    if profile.timed_alone:
        return list((sees | ALONE_SEES).items())
    return list((sees | MEASURED_SEES if profile.source == "measured" else sees).items())


def paid_once(profile: Profile) -> str:
    """The largest one-time costs, which the table leaves out and a stopwatch around a first call does not."""
    setups = sorted(profile.setups, key=lambda setup: -setup.ns)
    costs = [f"{one_line(setup.what)} {format_time(setup.ns)}" for setup in setups[:SETUPS_NAMED]]
    if rest := setups[SETUPS_NAMED:]:
        costs.append(f"{len(rest)} more {format_time(sum(setup.ns for setup in rest))}")
    return f"A first call also pays, once, for: {', '.join(costs)}." if costs else ""


def queue_wait(profile: Profile) -> str:
    if not profile.queue_wait_ns:
        return ""
    return (
        f"The launch queue filled, so launches waited {format_time(profile.queue_wait_ns)} in all. "
        "A stopwatch around those sees earlier kernels, even with no synchronise."
    )


def timing_lines(profile: Profile) -> list[str]:
    if not (rows := timings(profile)):
        return []
    above, below = zip(*(method.heading for method in METHODS), strict=True)
    lines = [
        f"Timing methods ({origin(profile)}), average per call:",
        _row("", above, ""),
        _row("Calls", below, "Name"),
        *(_row(str(row.calls), [format_time(ns) for ns in row.times], row.name) for row in rows),
        "",
        "They differ because each sees a different span:",
        *(f"  {name:<24}{sees}" for name, sees in explanations(profile)),
    ]
    return [*lines, *filter(None, (paid_once(profile), queue_wait(profile), _how_to_fill(profile, rows)))]


def _how_to_fill(profile: Profile, rows: list[Timing]) -> str:
    has_gaps = profile.source == "measured" and not profile.timed_alone and any(None in row.times for row in rows)
    return "With --time-alone, every method times each launch and copy." if has_gaps else ""


def _kind_of(copy: Copy) -> str:
    if copy.direction in ("HtoD", "DtoH"):
        return f"{copy_name(copy)} {'pinned' if copy.pinned else 'pageable'}"
    return copy_name(copy)


def _average(method: Method, group: list[Activity]) -> float | None:
    known = [ns for work in group if (ns := method.read(work)) is not None]
    return fmean(known) if known else None


def _row(calls: str, cells: Sequence[str], name: str) -> str:
    widths = (max(8, *map(len, method.heading)) + 2 for method in METHODS)
    return f"{calls:>8}{''.join(map(str.rjust, cells, widths))}  {name}".rstrip()
