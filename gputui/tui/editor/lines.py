"""What edits do to whole lines: where they move to, and how they are indented and commented."""

from difflib import SequenceMatcher
from itertools import takewhile
from os.path import abspath
from typing import NamedTuple

from gputui.files.source import Source
from gputui.problem import Place

MATCHED_ROWS = 2_000
"""Matching is quadratic at worst, so inside a larger change no row is followed."""
BLOCK_ENDERS = ("return", "pass", "break", "continue", "raise")


class Change(NamedTuple):
    """The rows `start:old_end` became the rows `start:new_end`."""

    start: int
    old_end: int
    new_end: int


def changed_rows(old: list[str], new: list[str]) -> Change:
    start = _shared(old, new)
    tail = _shared(old[start:][::-1], new[start:][::-1])
    return Change(start, len(old) - tail, len(new) - tail)


def follow(rows: set[int], old: list[str], new: list[str]) -> dict[int, int]:
    """Where each row went. One that was deleted is left out."""
    start, old_end, new_end = changed_rows(old, new)
    moved = {row: row if row < start else row + new_end - old_end for row in rows if not start <= row < old_end}
    if len(moved) < len(rows) and max(old_end, new_end) - start <= MATCHED_ROWS:
        before, after = ([line.strip() for line in lines] for lines in (old[start:old_end], new[start:new_end]))
        for _, *ends in SequenceMatcher(None, before, after).get_opcodes():
            first, last, new_first, new_last = (start + end for end in ends)
            pairs = zip(range(first, last), range(new_first, new_last), strict=False)
            moved |= {row: new_row for row, new_row in pairs if row in rows}
    return moved


def carried(line: int, before: str, after: str) -> int:
    """Where a line of one text is in another. A line amid the edits keeps its number, as far as they reach."""
    if before == after:
        return line
    start, old_end, new_end = changed_rows(before.split("\n"), after.split("\n"))
    return line + new_end - old_end if line > old_end else min(line, max(start + 1, new_end))


def is_in(place: Place, source: Source) -> bool:
    return abspath(place.file) == abspath(source.path)


def indentation(line: str) -> str:
    return line.removesuffix(line.lstrip(" \t"))


def indented(lines: list[str], step: str) -> list[str]:
    return [step + line if line.strip() else line for line in lines]


def dedented(lines: list[str], width: int) -> list[str]:
    return [line[1:] if line.startswith("\t") else line[:width].lstrip(" ") + line[width:] for line in lines]


def comment_toggled(lines: list[str], sign: str) -> list[str]:
    code = [line for line in lines if line.strip()]
    if all(line.lstrip().startswith(sign) for line in code):
        return [indentation(line) + line.lstrip(" \t").removeprefix(sign).removeprefix(" ") for line in lines]
    margin = min(len(indentation(line)) for line in code)
    return [f"{line[:margin]}{sign} {line[margin:]}" if line.strip() else line for line in lines]


def next_indentation(before: str, step: str, comment_sign: str) -> str:
    """For the line that Enter starts after the text `before`."""
    indent, code = indentation(before), _without_comment(before, comment_sign).strip()
    if code.endswith((":", "{", "(", "[")):
        return indent + step
    if comment_sign == "#" and code.partition(" ")[0] in BLOCK_ENDERS and code.count("(") == code.count(")"):
        return indent.removesuffix(step)
    return indent


def _without_comment(line: str, sign: str) -> str:
    code = ""
    for piece in line.split(sign):
        code += piece
        if code.count('"') % 2 == code.count("'") % 2 == 0:
            break
    return code


def _shared(old: list[str], new: list[str]) -> int:
    return len(list(takewhile(bool, map(str.__eq__, old, new))))
