"""What the stepper asks of a paused launch, and what it is shown.

A launch is replayed from a copy of the device's memory for each request, so going back costs no more than going on.
"""

from typing import Literal

from msgspec import Struct

from gputui.problem import Moment, Place
from gputui.profile.constants import WARP_SIZE
from gputui.profile.profile import Dim3

Number = int | float | bool
ROW = 8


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
    accesses: list["Access"] = []
    """What the line goes on to read and write, in that order."""


class Access(Struct, frozen=True):
    verb: Literal["load", "store", "atomic"]
    array: str
    is_shared: bool
    length: int
    elements: tuple[int | None, ...]
    """Each lane's, counted from the array's start, or None if it is idle."""
    values: dict[int, Number] = {}
    """What a global array holds in the rows of `ROW` elements that are touched, just before."""

    @property
    def strays(self) -> list[int]:
        """The lanes that miss the array."""
        return [lane for lane, at in enumerate(self.elements) if at is not None and not 0 <= at < self.length]


class SharedArray(Struct, frozen=True):
    code: str
    """The type of an element, as `struct` spells it."""
    data: bytes
    written: bytes | None = None
    """For each byte, whether the block has stored to it."""
    shape: tuple[int, ...] = ()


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
    lines: frozenset[Place] = frozenset()
    """With absolute paths."""
    to_stray: bool = False
    """Only a step that misses an array will do."""


class Resume(Struct, frozen=True):
    """Runs on, to the next launch of a kernel that has one of these lines; with None, to the very next launch."""

    lines: frozenset[Place] | None
    seek: Seek | None = None
    """If given, the launch is the next in which this finds its step."""


def resume_at(moment: Moment) -> Resume:
    lines = frozenset({moment.place.absolute()})
    return Resume(lines, Seek(moment.block, moment.thread // WARP_SIZE, 0, lines, moment.is_stray))
