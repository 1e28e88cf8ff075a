"""Rules about the program's own timings."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from gputui.kinds import AdviceKind
from gputui.profile.profile import ClockRead, Launch, Profile
from gputui.reports.advice.spelling import spelling_for
from gputui.reports.advice.value import Advice
from gputui.reports.units import format_time


class Span(NamedTuple):
    """From one reading of a clock to the next."""

    start: ClockRead
    stop: ClockRead
    launches: list[Launch]

    @property
    def ns(self) -> int:
        return self.stop.at - self.start.at


def stopwatch_advice(profile: Profile) -> Iterator[Advice]:
    """Each mistake is told once, where it first occurs."""
    timings = _timings(profile)
    for rule in (_unsynchronised, _first_call):
        if advice := next(filter(None, (rule(span, profile) for span in timings)), None):
            yield advice


def _timings(profile: Profile) -> list[Span]:
    """The spans around launches that the program means as timings, rather than the gaps between its timings.

    Reads pair up as start and stop, counted from the first read or from the last. And of neighbouring spans that both
    hold launches the later is the timing, since a warm-up comes before what it warms.
    """
    order = [launch.correlation for launch in profile.launches]
    spans = [
        Span(a, b, profile.launches[bisect_right(order, a.correlation) : bisect_right(order, b.correlation)])
        for a, b in pairwise(profile.clock_reads)
    ]
    timings, next_is_timing = [], False
    for number in reversed(range(len(spans))):
        is_paired = number % 2 == 0 or (len(spans) - number) % 2 == 1
        next_is_timing = is_paired and bool(spans[number].launches) and not next_is_timing
        if next_is_timing:
            timings.append(spans[number])
    return timings[::-1]


def _unsynchronised(span: Span, profile: Profile) -> Advice | None:
    missed = max(launch.start + launch.ns for launch in span.launches) - span.stop.at
    if missed <= 0:
        return None
    return Advice(
        kind=AdviceKind.UNSYNCHRONISED_TIMING,
        title="The clock is read before the GPU has finished",
        evidence=f"A launch returns at once. {span.launches[-1].kernel} ends {format_time(missed)} after this read, "
        "so the timing shows the cost of launching, not of running.",
        remedy=f"Call {spelling_for(span.launches[-1]).synchronize} before reading the clock, or time with events.",
        place=span.stop.place or span.launches[-1].place,
    )


def _first_call(span: Span, profile: Profile) -> Advice | None:
    setups = [setup for setup in profile.setups if span.start.at <= setup.start < span.stop.at]
    once = sum(setup.ns for setup in setups)
    if not setups or once < span.ns / 4:
        return None
    largest = max(setups, key=lambda setup: setup.ns)
    return Advice(
        kind=AdviceKind.TIMED_FIRST_CALL,
        title="A first call is timed",
        evidence=f"Of the {format_time(span.ns)} between two readings of the clock, {format_time(once)} goes on "
        f"costs that are paid only once, chiefly {largest.what}.",
        remedy="Launch the kernel once, and synchronise, before you start the clock.",
        place=largest.place or span.stop.place,
    )
