"""Which metrics were asked of which launches, and what they come to."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from statistics import fmean

from msgspec import Struct

from gputui.kinds import Kind
from gputui.problem import Problem, Refusal
from gputui.profile.profile import Launch, Profile
from gputui.reports.metrics import EVENTS, METRICS, NSIGHT, Metric, Subject

CATALOGS = {"metric": METRICS, "event": EVENTS}
CONTEXT = 1
"""A program has one context, and nvprof numbers it so."""


class MetricRequest(Struct, frozen=True):
    metrics: tuple[Metric, ...]
    kernels: str = ""
    """Part of a kernel's name, or `CONTEXT:STREAM:NAME:INVOCATION`. Each part may be a pattern, or empty."""

    def covers(self, launch: Launch, invocation: int) -> bool:
        if self.kernels.count(":") != 3:
            return _names(self.kernels, launch)
        context, stream, name, which = self.kernels.split(":")
        numbers = ((context, CONTEXT), (stream, launch.stream), (which, invocation))
        return _names(name, launch) and all(re.fullmatch(part or ".*", str(number)) for part, number in numbers)


class Reading(Struct, frozen=True):
    """One metric, over the launches of one kernel."""

    metric: Metric
    values: list[float]

    @property
    def mean(self) -> float:
        return fmean(self.values)


def request_for(what: str, names: str, kernels: str = "") -> MetricRequest:
    """`what` is `metric` or `event`, and `names` a list with commas."""
    for part in kernels.split(":") if kernels.count(":") == 3 else [kernels]:
        try:
            re.compile(part)
        except re.error as error:
            message = f"--kernels {kernels} is not a regular expression: {error}."
            raise Refusal(Problem(Kind.BAD_OPTION, message, "Give the kernel's name, or part of it.")) from None
    words = [word.strip() for word in names.split(",") if word.strip()] or [names]
    return MetricRequest(tuple(metric for word in words for metric in _named(what, word)), kernels)


def launch_values(profile: Profile, requests: Sequence[MetricRequest]) -> Iterator[tuple[Launch, dict[str, float]]]:
    """Each launch that has counters and was asked about, with its values by name. Equal launches share them."""
    invocations: Counter[str] = Counter()
    known: dict[object, dict[str, float]] = {}
    for launch in profile.launches:
        invocations[launch.signature] += 1
        covered = tuple(request.covers(launch, invocations[launch.signature]) for request in requests)
        if launch.analysis is not None and any(covered):
            key = id(launch.analysis), launch.ns, launch.grid, launch.block, covered
            if key not in known:
                subject = Subject(launch, launch.analysis, profile.gpu)
                asked = metrics_of(request for request, wanted in zip(requests, covered, strict=True) if wanted)
                known[key] = {name: metric.measure(subject) for name, metric in asked.items()}
            yield launch, known[key]


def readings(profile: Profile, requests: Sequence[MetricRequest]) -> dict[str, list[Reading]]:
    """By the kernel's signature, in order of first launch."""
    kernels: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for launch, values in launch_values(profile, requests):
        kernel = kernels[launch.signature]
        for name, value in values.items():
            kernel[name].append(value)
    metrics = metrics_of(requests)
    return {
        signature: [Reading(metrics[name], series) for name, series in kernel.items()]
        for signature, kernel in kernels.items()
    }


def metrics_of(requests: Iterable[MetricRequest]) -> dict[str, Metric]:
    return {metric.name: metric for request in requests for metric in request.metrics}


def nsight_metrics(name: str) -> list[Metric]:
    """A name with no suffix stands for all that begin with it, and `regex:` begins a pattern."""
    if name in NSIGHT:
        return [NSIGHT[name]]
    with suppress(re.error):
        pattern = re.compile(name.removeprefix("regex:") if name.startswith("regex:") else rf"{re.escape(name)}\..*")
        return [metric for metric in NSIGHT.values() if pattern.fullmatch(metric.name)]
    return []


def _names(pattern: str, launch: Launch) -> bool:
    return not pattern or pattern == launch.signature or re.search(pattern, launch.kernel) is not None


def _named(what: str, word: str) -> Iterable[Metric]:
    catalog = CATALOGS[what]
    if word == "all":
        return catalog.values()
    if word in catalog:
        return [catalog[word]]
    if what == "metric" and (found := nsight_metrics(word)):
        return found
    if what == "metric" and word.endswith("_bank_conflict") and word in EVENTS:  # Courses ask for these either way.
        return [EVENTS[word]]
    nearest = difflib.get_close_matches(word.lower(), NSIGHT if "__" in word else catalog, n=1, cutoff=0)[0]
    other = next((kind for kind, names in CATALOGS.items() if word in names), None)
    advice = f"Use --{other}s for that one." if other else f"Did you mean {nearest}? --query-{what}s lists them all."
    kind = Kind.UNKNOWN_METRIC if what == "metric" else Kind.UNKNOWN_EVENT
    raise Refusal(Problem(kind, f"There is no {what} named {word!r}.", advice))
