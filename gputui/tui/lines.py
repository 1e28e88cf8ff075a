"""Relates the lines of a finished run to those of the buffer, which may have been edited since."""

from collections import defaultdict
from os.path import abspath

from gputui.files.source import Source
from gputui.problem import Place
from gputui.profile.value import Profile


def is_in(place: Place, source: Source) -> bool:
    return abspath(place.file) == abspath(source.path)


def carried(line: int, before: str, after: str) -> int:
    """Where a line of one text is in another. A line amid the edits keeps its number, as far as they reach."""
    if before == after:
        return line
    old, new = before.split("\n"), after.split("\n")
    head = _alike(old, new)
    tail = _alike(old[head:][::-1], new[head:][::-1])
    if line > len(old) - tail:
        return line + len(new) - len(old)
    return min(line, max(head + 1, len(new) - tail))


def shares_by_line(profile: Profile, source: Source) -> dict[int, float]:
    """Each line's share of the time of all kernels together."""
    from gputui.reports.listing import line_costs  # The first frame does without the reports.

    kernels = line_costs(profile)
    whole = sum(kernel.ns for kernel in kernels) or 1
    shares: dict[int, float] = defaultdict(float)
    for kernel in kernels:
        for line in kernel.lines:
            if is_in(line.place, source):
                shares[line.place.line] += line.share * kernel.ns / whole
    return dict(shares)


def _alike(old: list[str], new: list[str]) -> int:
    """How many lines they start with in common."""
    differing = (at for at, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(differing, min(len(old), len(new)))
