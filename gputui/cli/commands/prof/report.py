"""What `prof` prints of a profile, given its flags."""

import re
from argparse import Namespace
from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from gputui.files.source import Source
from gputui.profile.profile import Migrations, Profile
from gputui.reports.advice import advice_lines
from gputui.reports.labels import ESTIMATED, NO_KERNELS, origin
from gputui.reports.listing import listing_lines
from gputui.reports.nvprof.counters import counter_lines, counter_trace_lines
from gputui.reports.nvprof.times import api_trace_lines, gpu_trace_lines, summary_lines
from gputui.reports.nvprof.unified import unified_memory_lines
from gputui.reports.readings import MetricRequest, request_for
from gputui.reports.resources import resource_lines
from gputui.reports.table import Style
from gputui.reports.timing import timing_lines

SAMPLED = "Warning: only some blocks ran (--sample). The figures are estimates, and the program's results are invalid."
TIMED_ALONE = "Warning: each launch and copy was timed alone (--time-alone), so none overlapped another."
TOP_ADVICE = 3
API_NAMES = {"none": r"(?!)", "runtime": r"(?!cu[A-Z])", "driver": r"cu[A-Z]", "all": ""}


class Status(Struct, frozen=True):
    """A line that begins with `==PID==`."""

    text: str


class ReportOptions(Struct, frozen=True):
    sections: frozenset[str]
    requests: dict[str, list[MetricRequest]]
    """Under `event` and `metric`, if any were asked for."""
    style: Style
    program: Source | None


SECTIONS: dict[str, Callable[[Profile, ReportOptions], list[str]]] = {
    "summary": lambda profile, choice: summary_lines(profile, choice.style),
    "gpu-summary": lambda profile, choice: summary_lines(profile, choice.style, api=False),
    "api-summary": lambda profile, choice: summary_lines(profile, choice.style, gpu=False),
    "gpu-trace": lambda profile, choice: [] if choice.requests else gpu_trace_lines(profile, choice.style),
    "api-trace": lambda profile, choice: api_trace_lines(profile, choice.style),
    "timing": lambda profile, _: timing_lines(profile),
    "resources": lambda profile, _: resource_lines(profile),
    "source": lambda profile, choice: listing_lines(profile, choice.program),
    "advice": lambda profile, _: advice_lines(profile, None),
    "top-advice": lambda profile, _: advice_lines(profile, TOP_ADVICE),
}
"""In the order in which they are printed."""


def choice_for(options: Namespace, program: Source | None) -> ReportOptions:
    requests: dict[str, list[MetricRequest]] = {}
    for what, names, kernels in sorted(options.collect, key=lambda asked: asked[0]):
        requests.setdefault(what, []).append(request_for(what, names, kernels))
    sections = set(options.sections)
    if not (sections or requests or options.export_profile):
        sections = {"summary"} if options.csv else {"summary", "timing", "top-advice"}
    if "summary" in sections or {"gpu-summary", "api-summary"} <= sections:
        sections = sections - {"gpu-summary", "api-summary"} | {"summary"}
    return ReportOptions(frozenset(sections), requests, Style(options.csv, options.unit), program)


def recorded(profile: Profile, options: Namespace) -> Profile:
    """Without what `--trace` and `--profile-api-trace` leave out."""
    api = options.profile_api_trace if "api" in options.trace else "none"
    if api != "all":
        profile = replace(profile, calls=[call for call in profile.calls if re.match(API_NAMES[api], call.name)])
    if "gpu" not in options.trace:
        profile = replace(profile, launches=[], copies=[])
    if options.unified_memory_profiling == "off":
        profile = replace(profile, migrations=Migrations())
    if options.demangling == "off":
        profile = replace(profile, launches=[replace(launch, signature=launch.kernel) for launch in profile.launches])
    return profile


def report(profile: Profile, choice: ReportOptions) -> Iterator[Status | list[str]]:
    if not (choice.sections or choice.requests):
        return
    yield Status(f"Profiling application: {' '.join(profile.command)}")
    yield Status(f"Device: {origin(profile)}")
    if profile.sampled:
        yield Status(SAMPLED)
    if profile.timed_alone:
        yield Status(TIMED_ALONE)
    yield Status("Profiling result:")
    blocks = {
        name: lines for name, write in SECTIONS.items() if name in choice.sections if (lines := write(profile, choice))
    }
    for index, (name, lines) in enumerate(blocks.items()):
        yield ["", *lines] if index else lines
        if name in ("summary", "gpu-summary") and (moves := unified_memory_lines(profile, choice.style)):
            yield from ([""], Status("Unified Memory profiling result:"), moves)
    if "gpu-trace" in choice.sections and choice.requests:
        every = [request for requests in choice.requests.values() for request in requests]
        yield counter_trace_lines(profile, every, choice.style) or _no_counters(profile)
        return
    for what, requests in choice.requests.items():
        yield Status(f"{what.title()} result:")
        yield counter_lines(profile, what, requests, choice.style) or _no_counters(profile)


def _no_counters(profile: Profile) -> Status:
    if not profile.launches:
        return Status(f"Warning: {NO_KERNELS}")
    if all(launch.is_estimate for launch in profile.launches):
        return Status(f"Warning: {ESTIMATED}")
    if all(launch.analysis is None for launch in profile.launches):
        return Status("Warning: A measured profile holds times alone, so it has no metrics or events.")
    names = ", ".join(dict.fromkeys(launch.kernel for launch in profile.launches))
    return Status(f"Warning: --kernels matches no launch. The kernels are {names}.")
