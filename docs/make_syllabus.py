"""`python docs/make_syllabus.py` writes syllabus.md from the built-in course."""

from itertools import groupby
from pathlib import Path

from gputui.course.format import load_course

INTRODUCTION = """\
# Lessons and problems

`gputui learn NAME` opens any of these, and so does its number. [Learning](learning.md) describes the screen.
This page is written by `docs/make_syllabus.py`.
"""


def syllabus() -> str:
    lines = [INTRODUCTION]
    for chapter, members in groupby(enumerate(load_course().lessons, 1), lambda each: each[1].chapter):
        lines += [f"## {chapter}", "", "| | Name | Title |", "|---|---|---|"]
        for number, lesson in members:
            only = "" if len(lesson.languages) > 1 else " (CUDA C only)"
            lines.append(f"| {number} | `{lesson.id}` | {lesson.title}{only} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    Path(__file__).with_name("syllabus.md").write_text(syllabus(), encoding="utf-8")
