"""Reads clang's log into errors and warnings, each with the user's lines that led to it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from gputui import folders
from gputui.languages.cuda_c.toolchain import commands, zig
from gputui.problem import Place

DIAGNOSTIC = re.compile(r"(.+?):(\d+): (?:fatal )?(error|warning|note): (.*?)(?: \[-W([^\]]*)\])?")
INCLUDED_FROM = re.compile(r"In file included from (.+):(\d+):")


@dataclass
class Diagnostic:
    severity: str
    message: str
    option: str
    own_place: Place | None
    """None if it arose in a header that is not the user's."""
    included_at: list[Place]
    trail: list[Place] = field(default_factory=list)
    """The user's lines that led there: instantiations and macros."""
    notes: list[str] = field(default_factory=list)

    @property
    def places(self) -> tuple[Place, ...]:
        return (self.own_place,) if self.own_place else tuple(self.trail[:1] or self.included_at)


def read_log(log: str) -> Iterator[Diagnostic]:
    current: Diagnostic | None = None
    includers: list[Place] = []
    for line in log.splitlines():
        if included := INCLUDED_FROM.fullmatch(line):
            includers = [*filter(None, [_users_place(*included.groups())]), *includers]
        elif match := DIAGNOSTIC.fullmatch(line):
            place, severity, message = _users_place(match[1], match[2]), match[3], match[4]
            if severity != "note":
                yield from filter(None, [current])
                # clang leaves the chain of includes out when it is the same as the last one.
                current = Diagnostic(severity, message, match[5] or "", place, includers[:1])
            elif current:
                current.notes.append(message)
                current.trail += filter(None, [place])
    yield from filter(None, [current])


def _users_place(file: str, line: str) -> Place | None:
    ours = commands.FRONT_END, zig.executable().parent, folders.cache() / "builds"
    if file.startswith("<") or any(map(Path(file).is_relative_to, ours)):
        return None
    return Place(os.path.normpath(file), int(line))
