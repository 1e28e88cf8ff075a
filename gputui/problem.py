"""Something wrong with a program or a file, told in words that a student can act on."""

import sys
from os.path import abspath
from typing import Literal

from msgspec import Struct

from gputui.kinds import Kind

Severity = Literal["error", "warning", "note"]


class Place(Struct, frozen=True, order=True):
    """A line of the user's source."""

    file: str
    line: int

    def absolute(self) -> "Place":
        return Place(abspath(self.file), self.line)


class Moment(Struct, frozen=True):
    """Where the stepper can show a kernel's problem happen."""

    place: Place
    block: int
    thread: int
    is_stray: bool
    """An access outside its array, which tells its launch and its turn of a loop from the others."""


class Problem(Struct, frozen=True):
    kind: Kind
    message: str
    """What happened."""
    advice: str = ""
    """What to do next."""
    places: tuple[Place, ...] = ()
    severity: Severity = "error"
    count: int = 1
    moment: Moment | None = None


class Refusal(Exception):
    """Carries a problem to whoever shows it. No traceback of ours goes with it."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem


def missing_extra(need: str, extra: str) -> Problem:
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    message = f"{need}, which comes with gputui's {extra} extra, and that is not installed."
    return Problem(Kind.MISSING_EXTRA, message, f'Install it: {python} -m pip install "gputui[{extra}]"')
