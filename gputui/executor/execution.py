"""A launch while it runs, and what it came to."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gputui.executor.checker.checker import CheckedLaunch, Footprint
from gputui.executor.children import Child
from gputui.executor.faults import Fault
from gputui.executor.memory import Allocation
from gputui.executor.plan import Plan
from gputui.executor.services import Services
from gputui.problem import Problem
from gputui.profile.analysis import Analysis


class Outcome(NamedTuple):
    ns: float
    share: float
    """The share of the GPU's block slots that this launch fills."""
    registers: int
    analysis: Analysis
    sampled: bool
    depth: int
    """The most calls that any thread had nested."""
    fault: Fault | None
    findings: list[Problem]
    footprint: dict[Allocation, Footprint]
    """The bytes that the launch touched. It is empty unless checking."""
    own_ns: float
    children: tuple[Child, ...] = ()
    """What it launched. Their times, faults, findings and footprints are among its own."""
    touched: tuple[Allocation, ...] = ()
    """The allocations that it used."""


@dataclass(eq=False)
class Execution:
    """A launch that has begun."""

    plan: Plan
    services: Services
    checked: CheckedLaunch | None
    kept_alive: list[Allocation] = field(default_factory=list)
    polls_host: bool = False
    skipped_cycles: int = 0
    children: list[Child] = field(default_factory=list)
