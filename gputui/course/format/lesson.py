"""A lesson's folder."""

import os
import re
from pathlib import Path
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta
from msgspec.structs import asdict

from gputui.course.format.entry import Entry
from gputui.course.format.files import COURSE_FILE, Name, TomlTable, converted, damaged, localised
from gputui.course.format.goals import SUFFIXES, Budget, Goal, Language, ResultsGoal, lacks_a_language
from gputui.course.format.measures import TIME_MULTIPLE, Timed
from gputui.device.catalog import DEFAULT_DEVICE, load_device
from gputui.device.spec import Device
from gputui.files.reading import in_any_case
from gputui.files.source import read_source
from gputui.files.stored import read_toml
from gputui.problem import Refusal

ONE_LANGUAGE = re.compile(r"<!--\s*(python|cuda)\s*-->[ \t]*\n?(.*?)<!--\s*end\s*-->[ \t]*\n?", re.S)

Hint = str | dict[Language, str]
Medal = Literal["bronze", "silver", "gold"]
MEDALS: tuple[Medal, ...] = get_args(Medal)
NAIVE = "solution-naive"
"""A problem's plain answer, which is right and slow."""
Pane = Literal["profile", "timers", "timeline", "kernel", "warp", "stepper", "problems"]


class Prediction(TomlTable, frozen=True, kw_only=True):
    question: str
    choices: Annotated[tuple[str, ...], Meta(min_length=2, max_length=26)]
    """Each is chosen by a letter."""
    answer: int
    why: str = ""

    def __post_init__(self) -> None:
        if self.answer not in range(len(self.choices)):
            raise ValueError(f"`answer` counts the choices from 0, so it must be from 0 to {len(self.choices) - 1}")


class Medals(TomlTable, frozen=True, kw_only=True):
    """The most time for each, as a multiple of the solution's. Meeting every goal earns bronze."""

    silver: Annotated[float, Meta(gt=0)]
    gold: Annotated[float, Meta(gt=0)]

    def __post_init__(self) -> None:
        if self.gold > self.silver:
            raise ValueError("`gold` must not allow more time than `silver`")

    def won_by(self, multiple: float) -> Medal:
        return "gold" if multiple <= self.gold else "silver" if multiple <= self.silver else "bronze"


class LessonFile(TomlTable, frozen=True, kw_only=True):
    title: str
    goals: Annotated[tuple[Goal, ...], Meta(min_length=1)]
    chapter: str = ""
    pane: Pane = "profile"
    device: str = DEFAULT_DEVICE
    hints: tuple[Hint, ...] = ()
    takeaway: str = ""
    wrong: dict[Name, str] = msgspec.field(default_factory=dict)
    """The goal that each of `wrong/NAME.*` must miss."""
    prediction: Prediction | None = None
    entry: Entry | None = None
    timed: Timed = "work"
    medals: Medals | None = None
    solution_us: dict[Language, Annotated[float, Meta(gt=0)]] = msgspec.field(default_factory=dict)
    """`course export` writes it, for a copy that has no solutions to time."""

    def __post_init__(self) -> None:
        ids = [goal.id for goal in self.goals]
        if len(set(ids)) < len(ids):
            raise ValueError("Two `goals` have the same `id`")
        if sum(isinstance(goal, ResultsGoal) for goal in self.goals) != bool(self.entry):
            raise ValueError('An `entry` and exactly one goal with `kind = "results"` go together')
        if self.entry and any(isinstance(goal, Budget) and goal.device for goal in self.goals):
            raise ValueError("A goal with a `device` of its own needs a lesson with no `entry`")
        if any(map(lacks_a_language, self.hints)):
            raise ValueError("One of the `hints` needs a text for both `python` and `cuda`")
        for name, goal in self.wrong.items():
            if goal not in ids:
                raise ValueError(f"`wrong.{name}` is {goal!r}, which is not the `id` of a goal")


class Lesson(LessonFile, frozen=True, kw_only=True):
    id: str
    folder: Path

    def file(self, name: str) -> Path:
        """It need not exist."""
        return in_any_case(self.folder / name)

    def text(self, language: Language, locale: str | None = None) -> str:
        """Markdown. A locale such as `zh_CN.UTF-8` finds `lesson.zh_CN.md`, `lesson.zh.md` or `lesson.md`."""
        text = read_source(
            str(localised(self.folder / "lesson.md", locale) or self.file("lesson.md")), COURSE_FILE
        ).text
        return ONE_LANGUAGE.sub(lambda part: part[2] if part[1] == language else "", text)

    def program(self, role: str, language: Language) -> Path:
        """`role` is `starter`, `solution` or `wrong/NAME`."""
        return self.file(role + SUFFIXES[language])

    def gpu(self, name: str = "") -> Device:
        """A built-in device, or a device file named from the lesson's folder."""
        beside = self.file(name or self.device)
        return load_device(str(beside) if os.path.isfile(beside) else name or self.device)

    @property
    def other_devices(self) -> list[str]:
        return list(dict.fromkeys(goal.device for goal in self.goals if isinstance(goal, Budget) and goal.device))

    @property
    def needs_solution_time(self) -> bool:
        return bool(self.medals) or any(
            isinstance(goal, Budget) and goal.measure == TIME_MULTIPLE for goal in self.goals
        )

    @property
    def languages(self) -> list[Language]:
        """Those in which it has a starter."""
        return [language for language in SUFFIXES if self.program("starter", language).is_file()]


def load_lesson(folder: Path) -> Lesson:
    path = in_any_case(folder / "lesson.toml")
    if not os.path.isfile(path):
        raise damaged(path, "there is no such file", "Add it, or correct `lessons` in course.toml.")
    stored = converted(read_toml(path, COURSE_FILE), LessonFile, path)
    lesson = Lesson(id=folder.name, folder=folder.absolute(), **asdict(stored))
    for device in {lesson.device, *lesson.other_devices} - {DEFAULT_DEVICE}:
        try:
            lesson.gpu(device)
        except Refusal as refusal:
            raise damaged(path, f"`device`: {refusal}", refusal.problem.advice) from None
    return lesson
