"""Rules about how the host's code launches."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import prod
from operator import attrgetter

from msgspec.structs import replace

from gputui.kinds import AdviceKind
from gputui.problem import Place
from gputui.profile.bottlenecks import parts_of_time
from gputui.profile.constants import DEFAULT_STREAM_ID
from gputui.profile.profile import Activity, Launch, Profile
from gputui.reports.advice.spelling import api_of, spelling_for
from gputui.reports.advice.value import Advice
from gputui.reports.units import counted, format_time

MANY_LAUNCHES = 100
AT_ONCE_NS = 3000
"""Work that starts this soon after other work has ended was waiting for it."""


def launch_advice(profile: Profile) -> Iterator[Advice]:
    yield from _tiny_kernels(profile.launches)
    yield from _held_by_default_stream(profile)


def _tiny_kernels(launches: list[Launch]) -> Iterator[Advice]:
    """One kernel can take its loop inside. A round of several is what graphs are for."""
    lines: dict[Place | None, list[Launch]] = defaultdict(list)
    for launch in {each.correlation: each for each in launches}.values():  # A graph's kernels share one call.
        if launch.ns < (launch.timers.returns or 0):
            lines[launch.place].append(launch)
    tiny = [launch for group in lines.values() for launch in group]
    calling, working = sum(launch.timers.returns or 0 for launch in tiny), sum(launch.ns for launch in tiny)
    if len(tiny) < MANY_LAUNCHES or calling - working <= sum(launch.ns for launch in launches) / 2:
        return
    place = max(lines.values(), key=len)[0].place
    evidence = (
        f"{len(tiny):,} launches cost the host {format_time(calling / len(tiny))} each, and keep the GPU "
        f"busy for only {format_time(working / len(tiny))}."
    )
    shapes = {(launch.signature, launch.grid, launch.block) for launch in tiny}
    advice = Advice(
        kind=AdviceKind.LAUNCH_OVERHEAD,
        title="Many tiny kernels",
        evidence=evidence,
        remedy="Do more in each launch: move the loop into the kernel, join kernels, or give one launch more data.",
        place=place,
        now=calling,
        best=working,
        gain=calling - working,
    )
    joined = max(
        1, sum(sum(parts_of_time(each.analysis.limits).values()) if each.analysis else each.ns for each in tiny)
    )
    yield replace(advice, best=joined, gain=calling - joined)  # Joined kernels also start and end only once.
    if 1 < len(shapes) <= len(tiny) / 10 and api_of(tiny[0]) == "CUDA C":
        yield replace(
            advice,
            kind=AdviceKind.REPEATED_LAUNCHES,
            title="Launches that a graph would serve",
            evidence=f"The same {len(shapes)} launches are made again and again, and the host pays for each one.",
            remedy="Record some turns of the loop once, between cudaStreamBeginCapture and cudaStreamEndCapture, call "
            "cudaGraphInstantiate, and replay them with cudaGraphLaunch.",
        )


def _held_by_default_stream(profile: Profile) -> Iterator[Advice]:
    """Looks for work in one stream, then in stream 0, then in another, each waiting for the one before."""
    works: list[Activity] = sorted([*profile.launches, *profile.copies], key=attrgetter("gpu", "correlation"))
    own = [number for number, work in enumerate(works) if work.stream != DEFAULT_STREAM_ID]
    waits = []
    for first, last in pairwise(own):
        before, *between, after = chain = works[first : last + 1]
        was_queued = all(0 <= late.start - early.start - early.ns < AT_ONCE_NS for early, late in pairwise(chain))
        if between and was_queued and before.stream != after.stream and _could_overlap(before, after, profile.gpu.sms):
            waits.append((between[0], min(before.ns, after.ns)))
    gain, now = sum(ns for _, ns in waits), sum(work.ns for work in works)
    if gain > now / 5:
        place = waits[0][0].place
        yield Advice(
            kind=AdviceKind.DEFAULT_STREAM,
            title="Stream 0 holds up the other streams",
            evidence="Work in stream 0 waits for every other stream, and they all wait for it. So work that could "
            f"overlap runs in turn, {counted(len(waits), 'time')}.",
            remedy=f"Give this work a stream too, {spelling_for(waits[0][0]).in_a_stream}.",
            place=place,
            now=now,
            best=now - gain,
            gain=gain,
        )


def _could_overlap(first: Activity, second: Activity, sms: int) -> bool:
    """Two kernels need room for both, and a copy needs a kernel beside it."""
    kernels = [work for work in (first, second) if isinstance(work, Launch)]
    return len(kernels) == 1 or (len(kernels) == 2 and sum(prod(each.grid) for each in kernels) <= sms)
