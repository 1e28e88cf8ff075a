"""What a check may use, and what it found."""

from typing import Literal

from msgspec import Struct

from gputui import limits
from gputui.problem import Problem
from gputui.profile.profile import Profile

Outcome = Literal["checked", "did-not-run", "crashed", "timed-out", "out-of-memory", "too-much-output"]


class ProcessLimits(Struct, frozen=True):
    """For each of a check's two processes, with all that it starts."""

    seconds: float = limits.CHECK_SECONDS
    memory_bytes: int = limits.CHECK_MEMORY_BYTES
    output_bytes: int = limits.CHECK_OUTPUT_BYTES


class GoalResult(Struct, frozen=True):
    id: str
    text: str
    passed: bool
    detail: str
    """The figure that was measured, or what went wrong."""
    points: float
    earned: float


class Verdict(Struct, frozen=True):
    goals: list[GoalResult]
    outcome: Outcome
    problems: list[Problem] = []
    output: str = ""
    profile: Profile | None = None
    """A profile of what the entry did at the large size, or of the whole program if the lesson has no entry."""

    @property
    def passed(self) -> bool:
        return self.outcome == "checked" and all(goal.passed for goal in self.goals)
