"""Reads a course's folder. docs/course-format.md is the reference."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict

from gputui.course.format.entry import Entry
from gputui.course.format.goals import SUFFIXES, Goal, Language, Name, Results, Table
from gputui.device.catalog import DEFAULT_DEVICE, load_device
from gputui.device.spec import Device
from gputui.files.source import read_source
from gputui.problem import Place, Problem, Refusal

FORMAT = 1
PACKAGE = Path(__file__).parents[2]
BUILT_IN = PACKAGE / "lessons" if (PACKAGE / "lessons").is_dir() else PACKAGE.parent / "lessons"
"""A wheel holds it inside the package, and a checkout beside it."""
ONE_LANGUAGE = re.compile(r"<!--\s*(python|cuda)\s*-->[ \t]*\n?(.*?)<!--\s*end\s*-->[ \t]*\n?", re.S)

Pane = Literal["profile", "timers", "timeline", "kernel", "warp", "stepper", "problems"]
Stored = TypeVar("Stored", bound=Table)


class Prediction(Table, frozen=True, kw_only=True):
    question: str
    choices: Annotated[tuple[str, ...], Meta(min_length=2)]
    answer: int
    why: str = ""

    def __post_init__(self) -> None:
        if self.answer not in range(len(self.choices)):
            raise ValueError(f"`answer` counts the choices from 0, so it must be from 0 to {len(self.choices) - 1}")


class LessonFile(Table, frozen=True, kw_only=True):
    title: str
    goals: Annotated[tuple[Goal, ...], Meta(min_length=1)]
    chapter: str = ""
    pane: Pane = "profile"
    device: str = "h100"
    hints: tuple[str, ...] = ()
    takeaway: str = ""
    wrong: dict[Name, str] = msgspec.field(default_factory=dict)
    """The goal that each of `wrong/NAME.*` must miss."""
    prediction: Prediction | None = None
    entry: Entry | None = None

    def __post_init__(self) -> None:
        ids = [goal.id for goal in self.goals]
        if len(set(ids)) < len(ids):
            raise ValueError("Two `goals` have the same `id`")
        if sum(isinstance(goal, Results) for goal in self.goals) != bool(self.entry):
            raise ValueError('An `entry` and exactly one goal with `kind = "results"` go together')
        for name, goal in self.wrong.items():
            if goal not in ids:
                raise ValueError(f"`wrong.{name}` is {goal!r}, which is not the `id` of a goal")


class Lesson(LessonFile, frozen=True, kw_only=True):
    id: str
    folder: Path

    def text(self, language: Language, locale: str | None = None) -> str:
        """Markdown. A locale such as `zh_CN.UTF-8` finds `lesson.zh_CN.md`, `lesson.zh.md` or `lesson.md`."""
        tag = re.split(r"[^\w-]", locale or "")[0].replace("-", "_")
        translations = (self.folder / f"lesson.{name}.md" for name in (tag, tag.replace("_", "-"), tag.split("_")[0]))
        text = read_source(str(next(filter(Path.is_file, translations), self.folder / "lesson.md"))).text
        return ONE_LANGUAGE.sub(lambda part: part[2] if part[1] == language else "", text)

    def program(self, role: str, language: Language) -> Path:
        """`role` is `starter`, `solution` or `wrong/NAME`. The file need not exist."""
        return self.folder / f"{role}{SUFFIXES[language]}"

    def gpu(self) -> Device:
        """A built-in device, or a device file named from the lesson's folder."""
        beside = self.folder / self.device
        return load_device(str(beside) if beside.is_file() else self.device)

    @property
    def languages(self) -> list[Language]:
        """Those in which it has a starter."""
        return [language for language in SUFFIXES if self.program("starter", language).is_file()]


class Pins(Table, frozen=True, kw_only=True):
    """What grades were meant to come from. Empty means any."""

    gputui: str = ""
    model: str = ""


class CourseFile(Table, frozen=True, kw_only=True):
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


def load_course(folder: str | Path | None = None) -> Course:
    """None is the built-in course."""
    root = BUILT_IN if folder is None else Path(folder)
    path = root / "course.toml"
    if not path.is_file():
        advice = "Name the folder that holds course.toml, or make one with: gputui course new DIR"
        raise Refusal(Problem("not-a-course", f"{root} is not a course: it has no course.toml.", advice))
    fields = _read_toml(path)
    if isinstance(version := fields.get("format"), int) and version > FORMAT:
        message = f"{path} is in course format {version}, and this gputui reads up to format {FORMAT}."
        raise Refusal(Problem("newer-format", message, "Upgrade gputui to open it."))
    stored = _convert(fields, CourseFile, path)
    lessons = tuple(load_lesson(root / name) for name in stored.lessons)
    return Course(id=stored.id, title=stored.title, folder=root, lessons=lessons, seed=stored.seed, pins=stored.pins)


def load_lesson(folder: Path) -> Lesson:
    path = folder / "lesson.toml"
    if not path.is_file():
        raise damaged(path, "there is no such file", "Add it, or correct `lessons` in course.toml.")
    lesson = Lesson(id=folder.name, folder=folder.absolute(), **asdict(_convert(_read_toml(path), LessonFile, path)))
    if lesson.device != DEFAULT_DEVICE:
        try:
            lesson.gpu()
        except Refusal as refusal:
            raise damaged(path, f"`device`: {refusal}", refusal.problem.advice) from None
    return lesson


def damaged(
    path: Path, cause: str, advice: str = "Correct it, then run: gputui course check", line: int = 0
) -> Refusal:
    places = (Place(str(path), line),) if line else ()
    return Refusal(
        Problem("damaged-course", f"{path}: {cause}{'' if cause.endswith(('.', '?')) else '.'}", advice, places)
    )


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_source(str(path)).text)
    except Refusal as refusal:
        raise Refusal(Problem("damaged-course", refusal.problem.message, "Restore it from a copy.")) from None
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise damaged(path, f"this is not TOML: {error}", line=int(line[1]) if line else 0) from None


def _convert(fields: dict[str, Any], kind: type[Stored], path: Path) -> Stored:
    try:
        return msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        cause, _, field = str(error).replace("Object ", "A table ").partition(" - at `$.")
        raise damaged(path, f"at `{field}: {cause}" if field else cause) from None
