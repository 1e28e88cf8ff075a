"""The five moments of a launch or a copy, and the span between them that each timing method measures."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from textual.content import Content

from gputui.profile.profile import Activity, Copy, Profile, SyncMode
from gputui.reports.timing import METHODS, Timing, timing_of, works_by_name
from gputui.reports.units import format_time
from gputui.tui.drawing import ACCENT, COPY, FAINT, HOST, KERNEL, MUTED, Cells, Drawing, fitted, flowed

Span = tuple[float, float]
SMALLEST_GAP = 2
WIDTH_FOR_FULL_NAMES = 68
WAITS: dict[SyncMode, tuple[str, str]] = {"spin": ("▒", "spins"), "block": ("┄", "sleeps")}


@dataclass(frozen=True)
class TimedWork:
    """The average launch of one kernel, or the average copy of one kind."""

    timing: Timing
    noun: str
    starts: float | None

    def moments(self) -> dict[str, float]:
        """In the order in which they happen; empty if the profile lacks any."""
        ns, _, returns, synced, *_ = self.timing.times
        if self.starts is None or ns is None or returns is None or synced is None:
            return {}
        moments = {
            "the host calls": 0.0,
            f"the {self.noun} starts": self.starts,
            "control returns": returns,
            f"the {self.noun} ends": self.starts + ns,
            "the synchronise returns": synced,
        }
        return dict(sorted(moments.items(), key=lambda moment: moment[1]))

    def spans(self) -> list[list[Span]]:
        """What each of `METHODS` counts."""
        ns, events, returns, synced, clock, _ = (time or 0.0 for time in self.timing.times)
        starts = self.starts or 0.0
        ends = starts + ns
        first_event = max(0.0, ends - events)
        submitting = min(clock, returns, starts)
        # A sleeping host uses the CPU to make the call, and again to wake.
        cpu = [(0.0, synced)] if clock >= synced else [(0.0, submitting), (synced - clock + submitting, synced)]
        return [
            [(starts, ends)],
            [(first_event, first_event + events)],
            [(0.0, returns)],
            [(0.0, synced)],
            cpu,
            [(0.0, starts), (ends, synced)],
        ]


def subjects(profile: Profile) -> list[TimedWork]:
    return [_subject(name, works) for name, works in works_by_name(profile).items()]


def _subject(name: str, works: list[Activity]) -> TimedWork:
    noun = "kernel" if not isinstance(first := works[0], Copy) else "memset" if first.direction == "memset" else "copy"
    starts = [work.timers.starts for work in works if work.timers.starts is not None]
    return TimedWork(timing_of(name, works), noun, fmean(starts) if starts else None)


def scale(times: list[float], width: int) -> Callable[[float], int]:
    """From a time to its column. It is linear, but for the few cells that keep close moments apart."""
    knots = sorted(set(times))
    stretch = max(0, width - 1 - SMALLEST_GAP * (len(knots) - 1)) / (knots[-1] or 1)

    def column(time: float) -> int:
        passed = sum(min(1, max(0, (time - low) / (high - low))) for low, high in pairwise(knots))
        return round(min(time, knots[-1]) * stretch + SMALLEST_GAP * passed)

    return column


class Diagram(Drawing):
    subject: TimedWork | None = None
    sync: SyncMode = "spin"

    def draw(self, width: int) -> list[Content]:
        if self.subject is None:
            return []
        full = width >= WIDTH_FOR_FULL_NAMES
        names = [m.name if full else m.heading[1] for m in METHODS]
        name_width = max(map(len, names))
        labels = [
            Content.assemble(fitted(name, name_width), (f" {format_time(ns):>8} ", "bold"))
            for name, ns in zip(names, self.subject.timing.times, strict=True)
        ]
        if not (moments := self.subject.moments()):
            return [*labels, Content.styled("This profile does not hold all five moments.", MUTED)]
        margin = labels[0].cell_length
        rows = self._rows(self.subject, list(moments.values()), max(10, width - margin))
        heads = [Content.styled(fitted(name, margin), "bold") for name in ("", "Host", "Device", "")]
        keys = (
            Content.assemble((str(number), f"bold {ACCENT}"), f" {name} ", (format_time(time) if time else "", MUTED))
            for number, (name, time) in enumerate(moments.items(), 1)
        )
        drawn = [head + row.content() for head, row in zip([*heads, *labels], rows, strict=True)]
        return [*drawn, Content(""), *flowed(keys, width, "  ")]

    def _rows(self, subject: TimedWork, times: list[float], width: int) -> list[Cells]:
        column = scale(times, width)
        rows = numbers, host, device, _, *measures = [Cells(width) for _ in range(4 + len(METHODS))]
        taken = width
        for number, time in reversed(list(enumerate(times, 1))):
            taken = min(taken - 1, column(time))
            numbers.write(max(taken, number - 1), str(number), f"bold {ACCENT}")
            for row in rows[1:]:
                row.write(column(time), "┊", FAINT)
        spans = subject.spans()
        (works,), _, ((_, returns),), ((_, synced),), *_ = spans
        fill, label = WAITS[self.sync]
        host.block(column(returns), column(synced) + 1, fill, HOST, label)
        host.block(0, column(returns) + 1, "█", HOST, "call")
        colour = KERNEL if subject.noun == "kernel" else COPY
        device.block(column(works[0]), column(works[1]) + 1, "█", colour, subject.noun)
        styles = (colour, colour, HOST, HOST, HOST, MUTED)
        for row, parts, style, ns in zip(measures, spans, styles, subject.timing.times, strict=True):
            for start, end in parts if ns is not None else ():
                left, right = column(start), column(end)
                row.write(left, "┣" + "━" * (right - left - 1) + "┫" if right > left else "┃", style)
        return rows
