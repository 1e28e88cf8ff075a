"""A course's folder: `course.toml`, and the lessons that it lists."""

import os
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from gputui import folders
from gputui.course.format.files import COURSE_FILE, Name, TomlTable, converted
from gputui.course.format.lesson import Lesson, load_lesson
from gputui.files.reading import in_any_case
from gputui.files.stored import read_toml, refuse_newer
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

FORMAT = 1
BUILT_IN = folders.LESSONS


class Pins(TomlTable, frozen=True, kw_only=True):
    """What grades were meant to come from. Empty means any."""

    gputui: str = ""
    model: str = ""


class CourseFile(TomlTable, frozen=True, kw_only=True):
    format: Literal[1]
    id: Name
    title: str
    lessons: Annotated[tuple[Name, ...], Meta(min_length=1)]
    seed: Annotated[int, Meta(ge=0)] = 0
    pins: Pins = Pins()

    def __post_init__(self) -> None:
        if len({name.casefold() for name in self.lessons}) < len(self.lessons):
            raise ValueError("`lessons` names a folder twice")


class Course(Struct, frozen=True, kw_only=True):
    id: str
    title: str
    folder: Path
    lessons: tuple[Lesson, ...]
    seed: int = 0
    pins: Pins = Pins()
    notice: str = ""
    """What its translation says of itself."""


def load_course(folder: str | Path | None = None) -> Course:
    """None is the built-in course."""
    root = BUILT_IN if folder is None else Path(folder)
    path = in_any_case(root / "course.toml")
    if not os.path.isfile(path):
        advice = "Name the folder that holds course.toml, or make one with: gputui course new DIR"
        raise Refusal(Problem(Kind.NOT_A_COURSE, f"{root} is not a course: it has no course.toml.", advice))
    fields = read_toml(path, COURSE_FILE)
    refuse_newer(path, fields.get("format"), FORMAT)
    stored = converted(fields, CourseFile, path)
    lessons = tuple(load_lesson(root / name) for name in stored.lessons)
    return Course(id=stored.id, title=stored.title, folder=root, lessons=lessons, seed=stored.seed, pins=stored.pins)
