"""Marks as a row for the teacher's spreadsheet, and as feedback for the student."""

import codecs
import csv
import io
import re
import textwrap
from collections.abc import Iterable, Iterator

from gputui.course.format import Lesson
from gputui.course.format.versions import Versions
from gputui.course.grading.marks import Mark, points_of
from gputui.files.text import printable
from gputui.kinds import Kind

MONTH = r"(jan|feb|mar|march|apr|april|may|june?|july?|aug|august|sept?|oct|nov|dec|\w+uary|\w+[mo]ber)"
FORMULA = r"[=+\-@#\uff1d\uff0b\uff0d\uff20].*"
NUMBER = r"[$(]?[\d.][\d\s.,:/e+%)-]*"
DATE = rf"\d*[ -]?{MONTH}[ -]?\d+|\d+[ -]?{MONTH}"
NOT_TEXT = re.compile(rf"\s*({FORMULA}|{NUMBER}|{DATE}|true|false)", re.IGNORECASE)
"""What a spreadsheet would turn into a formula, a number, a date or a truth value."""
SAFE_NUMBER = re.compile(r"[1-9][0-9]{0,10}")
"""A student number that a spreadsheet shows as it is written."""

EXPLANATIONS = {
    "missing": "No file is named after this lesson.",
    "unreadable": "The file could not be read.",
    "did-not-run": "The program did not compile, or did not start.",
    "crashed": "The program crashed.",
    "timed-out": "The program ran past the time limit.",
    Kind.OUT_OF_MEMORY: "The program went past the memory limit.",
    Kind.TOO_MUCH_OUTPUT: "The program printed more than the limit.",
}


def as_text(name: str) -> str:
    return f"'{name}" if NOT_TEXT.fullmatch(name) and not SAFE_NUMBER.fullmatch(name) else name


def table(lessons: list[Lesson], rows: Iterable[tuple[str, list[Mark]]], versions: Versions) -> Iterator[bytes]:
    yield codecs.BOM_UTF8  # Without it Excel reads the names in the system's legacy encoding.
    headings = [f"{lesson.id} {what}" for what in ("points", "status") for lesson in lessons]
    goals = [f"{lesson.id} {goal.id} goal" for lesson in lessons for goal in lesson.goals]
    yield _line(
        [
            "student",
            "total",
            "possible",
            *headings,
            "gputui",
            "model",
            *goals,
            *(f"{lesson.id} modelled us" for lesson in lessons),
        ]
    )
    possible = sum(map(points_of, lessons))
    for name, marks in rows:
        points = [sum(mark.earned for mark in marks), possible, *(mark.earned for mark in marks)]
        statuses = [mark.status for mark in marks]
        by_goal = (f"{each:g}" for lesson, mark in zip(lessons, marks, strict=True) for each in _by_goal(lesson, mark))
        times = ("" if mark.us is None else f"{mark.us:.3f}" for mark in marks)
        first = [as_text(name), *(f"{each:g}" for each in points), *statuses, versions.gputui, versions.model]
        yield _line([*first, *by_goal, *times])


def _by_goal(lesson: Lesson, mark: Mark) -> list[float]:
    return [goal.earned for goal in mark.goals] or [0] * len(lesson.goals)


def feedback(heading: str, lessons: list[Lesson], marks: list[Mark], notes: list[str], versions: Versions) -> str:
    total, possible = sum(mark.earned for mark in marks), sum(map(points_of, lessons))
    parts = [f"{heading}: {total:g} of {possible:g} points", *(["\n".join(notes)] if notes else [])]
    for lesson, mark in zip(lessons, marks, strict=True):
        title = f"{lesson.title} ({mark.file or lesson.id}): {mark.earned:g} of {points_of(lesson):g}, {mark.status}"
        parts.append(f"{title}\n{textwrap.indent(explanation(mark), '  ')}")
    return printable("\n\n".join([*parts, footer(versions)])) + "\n"


def explanation(mark: Mark) -> str:
    lines = [EXPLANATIONS[mark.status]] if mark.status in EXPLANATIONS else []
    for goal in mark.goals:
        lines.append(f"[{'x' if goal.passed else ' '}] {goal.text}: {goal.earned:g} of {goal.points:g}")
        if goal.detail:
            lines.append(textwrap.indent(goal.detail, "    "))
    return printable("\n".join([*lines, *mark.remarks]))


def footer(versions: Versions) -> str:
    return f"Graded by {versions}. GPU times and counts are modelled, not measured."


def _line(cells: Iterable[str]) -> bytes:
    line = io.StringIO()
    # Where Excel splits at semicolons, an unquoted name could otherwise begin a cell of its own choosing.
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue().encode()
