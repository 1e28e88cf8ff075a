"""What the stepper asks of a paused launch, and what it is shown.

A launch is replayed from a copy of the device's memory for each request, so going back costs no more than going on.
"""

from typing import Literal

from msgspec import Struct

from gputui.problem import Place
from gputui.profile.profile import Dim3

Number = int | float | bool


class WarpState(Struct, frozen=True):
    state: Literal["ready", "waiting", "finished"]
    """A warp that is waiting stands at a barrier."""
    line: int
    """Where it last was, or 0 if it has not begun."""


class Step(Struct, frozen=True):
    """The moment before a warp runs one line. What has not changed since the last step is the same object."""

    place: Place
    lanes: int
    """A bit for each active lane."""
    variables: dict[str, tuple[Number | None, ...]]
    """Each lane's value, or None where it has none yet."""
    shared: dict[str, "SharedArray"]
    warps: tuple[WarpState, ...]


class SharedArray(Struct, frozen=True):
    code: str
    """The type of an element, as `struct` spells it."""
    data: bytes


class Steps(Struct, frozen=True, kw_only=True):
    """A stretch of one warp's steps. The program stays paused until it is sent `Resume`."""

    kernel: str
    launch: int
    """Counts the program's launches from 1."""
    grid: Dim3
    block: Dim3
    block_number: int
    warp: int
    first: int
    """The number of `steps[0]` among all the warp's steps."""
    steps: list[Step]
    at: int
    """The number of the step that was asked for, or of the warp's last."""
    found: bool
    """False if the warp ended before that step."""
    is_last: bool
    """Whether the warp ends with this stretch."""


class Seek(Struct, frozen=True):
    """Asks for the steps around the first one, from number `step` on, that is on one of `lines` (on any, if none)."""

    block_number: int = 0
    warp: int = 0
    step: int = 0
    lines: frozenset[int] = frozenset()


class Resume(Struct, frozen=True):
    """Runs on, to the next launch of a kernel that has one of these lines; with None, to the very next launch."""

    lines: frozenset[int] | None
