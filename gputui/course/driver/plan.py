"""What a driver is asked and what it answers. Both travel as files in a folder of the check's own."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from gputui.course.format.entry import Entry
from gputui.problem import Problem
from gputui.profile.profile import Dim3, Migrations

UNWRITTEN = b"\x7b"
"""Fills an `out` array. It makes a huge number of any wide type, so adding to it never looks right."""


class ArrayArgument(Struct, frozen=True):
    shape: tuple[int, ...]
    data: bytes | None
    """None for an `out` array."""


class EntryCall(Struct, frozen=True, kw_only=True):
    arrays: dict[str, ArrayArgument]
    scalars: dict[str, int | float]
    grid: Dim3 = (1, 1, 1)
    block: Dim3 = (1, 1, 1)
    shared: int = 0
    purpose: Literal["check", "measure", "swap"] = "check"
    others: dict[str, bytes] = {}
    """For a swap: the inputs that kernels see in place of those that the host sees."""


class DriverPlan(Struct, frozen=True):
    entry: Entry
    calls: list[EntryCall]


class Reply(Struct, frozen=True):
    """Of one call that returned."""

    results: dict[str, bytes]
    shortcut: str
    """How the host did the kernels' work, if it was seen to."""
    problems: list[Problem]
    """All of the run's so far."""
    migrations: Migrations
    """Likewise, since they are counted even while the profiler is stopped."""


def leave_plan(folder: Path, plan: DriverPlan) -> None:
    (folder / "plan").write_bytes(msgspec.msgpack.encode(plan))


def take_plan(folder: Path) -> DriverPlan:
    plan = msgspec.msgpack.decode((folder / "plan").read_bytes(), type=DriverPlan)
    (folder / "plan").unlink()
    return plan


def note_start(folder: Path) -> None:
    (folder / "started").touch()


def has_started(folder: Path) -> bool:
    """Whether the entry was ever called."""
    return (folder / "started").exists()


def leave_reply(folder: Path, number: int, reply: Reply) -> None:
    (folder / f"reply-{number}").write_bytes(msgspec.msgpack.encode(reply))


def read_replies(folder: Path) -> list[Reply]:
    replies: list[Reply] = []
    while True:
        try:
            replies.append(msgspec.msgpack.decode((folder / f"reply-{len(replies)}").read_bytes(), type=Reply))
        except (OSError, msgspec.DecodeError):
            return replies
