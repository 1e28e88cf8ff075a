"""What the rules about kernels look at, and what they answer."""

from collections.abc import Callable, Mapping
from math import prod
from typing import NamedTuple

from gputui.profile.analysis import Analysis, Bottleneck, Counters, Line
from gputui.profile.bottlenecks import parts_of_time
from gputui.profile.constants import warps_in
from gputui.profile.profile import Gpu, Launch
from gputui.reports.advice.spelling import api_of

Easing = Mapping[Bottleneck, float]
"""The factor by which a remedy would multiply the time of each limit that it touches."""


class Finding(NamedTuple):
    title: str
    evidence: str
    remedy: str
    eases: Easing
    line: Line | None = None


class LaunchCase(NamedTuple):
    launch: Launch
    analysis: Analysis
    gpu: Gpu

    @property
    def blocks(self) -> int:
        return prod(self.launch.grid)

    @property
    def threads(self) -> int:
        """In one block."""
        return prod(self.launch.block)

    @property
    def warps(self) -> int:
        """In one block."""
        return warps_in(self.threads)

    @property
    def has_one_worker(self) -> bool:
        whole = self.analysis.counters
        return self.blocks == 1 and whole.thread_instructions < 1.1 * whole.warp_instructions

    @property
    def is_python(self) -> bool:
        return api_of(self.launch) == "Numba"

    @property
    def limit(self) -> Bottleneck:
        limits = self.analysis.limits
        return max(limits, key=limits.__getitem__, default=Bottleneck.LATENCY)

    def ns_after(self, eases: Easing) -> float:
        limits = self.analysis.limits
        eased = {limit: ns * eases.get(limit, 1) for limit, ns in limits.items()}
        return max(1, self.launch.ns - sum(parts_of_time(limits).values()) + sum(parts_of_time(eased).values()))

    def total(self, amount: Callable[[Counters], float]) -> float:
        return sum(amount(line.counters) for line in self.analysis.lines)

    def worst(self, amount: Callable[[Counters], float]) -> Line | None:
        """The line with the most of something, if any has some."""
        line = max(self.analysis.lines, key=lambda line: amount(line.counters), default=None)
        return line if line and amount(line.counters) > 0 else None

    def share(self, amount: Callable[[Counters], float]) -> float:
        """The part of the cost that falls on the lines that have some."""
        return min(1, sum(line.share for line in self.analysis.lines if amount(line.counters) > 0))


def left(removed: float, whole: float) -> float:
    """The share of `whole` that remains."""
    return max(0, 1 - removed / whole) if whole else 1
