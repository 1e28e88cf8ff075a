"""Finds where a string of CUDA C was written, so that its lines are the user's own."""

import linecache
import os
from collections import Counter
from collections.abc import Iterator
from glob import escape, glob

from gputui.languages.python.places import caller
from gputui.ownership import owner_of
from gputui.problem import Place

NOWHERE = Place("<string>", 1)
LINES_COMPARED = 12


def at_call() -> Place:
    return caller() or NOWHERE


def located(code: str, call: Place) -> str:
    """`code` under a line directive. One that is nowhere to be found keeps its own numbers, under a name of its own."""
    place = _find(code, call) or Place(f"{call.file}:{call.line}'s kernel string", 1)
    return f"{directive(place)}{code}\n"


def directive(place: Place) -> str:
    file = place.file.replace("\\", "\\\\").replace('"', '\\"')
    return f'\n#line {place.line} "{file}"\n'


def _find(code: str, call: Place) -> Place | None:
    """Its longest lines vote, so that a template whose gaps were filled in is found too."""
    numbered = [(number, line.strip()) for number, line in enumerate(code.split("\n")) if line.strip()]
    sought = sorted(numbered, key=lambda each: -len(each[1]))[:LINES_COMPARED]
    for file in _candidates(call):
        lines = list(enumerate(linecache.getlines(file), 1))
        votes = Counter(at - number for number, text in sought for at, line in lines if text in line and at > number)
        if votes and 3 * max(votes.values()) >= len(sought):
            return Place(file, max(votes, key=lambda first: (votes[first], -abs(first - call.line))))
    return None


def _candidates(call: Place) -> Iterator[str]:
    """The caller's file, earlier cells of a notebook, and CUDA files nearby."""
    yield call.file
    yield from (file for file in reversed(list(linecache.cache)) if owner_of(file) == "user")
    for folder in dict.fromkeys((os.path.dirname(call.file), os.getcwd())):
        yield from sorted(glob(os.path.join(escape(folder), "*.cu")))
