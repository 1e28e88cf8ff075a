"""What a check may use, and what it found."""

from typing import Literal

from msgspec import Struct

from gputui import limits
from gputui.course.format.lesson import Medal
from gputui.problem import Problem
from gputui.profile.profile import Profile

Outcome = Literal["checked", "did-not-run", "crashed", "timed-out", "out-of-memory", "too-much-output"]


class ProcessLimits(Struct, frozen=True):
    """For each of a check's two processes, with all that it starts."""

    seconds: float = limits.CHECK_SECONDS
    memory_bytes: int = limits.CHECK_MEMORY_BYTES
    output_bytes: int = limits.CHECK_OUTPUT_BYTES
    in_turn: bool = False
    """Run one process at a time, where memory is short."""


class GoalResult(Struct, frozen=True):
    id: str
    text: str
    passed: bool
    detail: str
    """The figure that was measured, or what went wrong."""
    points: float
    earned: float
    is_waiting: bool = False
    """Nothing is wrong here, but the results are wrong or the program did not reach its end."""


class Verdict(Struct, frozen=True):
    goals: list[GoalResult]
    outcome: Outcome
    problems: list[Problem] = []
    output: str = ""
    profile: Profile | None = None
    """A profile of what the entry did at the large size, or of the whole program if the lesson has no entry."""
    us: float | None = None
    """Its modelled time, as the lesson counts it. None unless the results are right."""
    solution_us: float | None = None
    """None unless the lesson compares the two."""
    medal: Medal | None = None

    @property
    def passed(self) -> bool:
        return self.outcome == "checked" and all(goal.passed for goal in self.goals)
