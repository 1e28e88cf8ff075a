"""A course in another human language: `lesson.zh.toml` beside `lesson.toml`, and likewise `course.zh.toml`."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from gputui.course.format.course import Course
from gputui.course.format.files import COURSE_FILE, TomlTable, converted, damaged, localised
from gputui.course.format.goals import SUFFIXES, lacks_a_language
from gputui.course.format.lesson import Hint, Lesson
from gputui.files.stored import read_toml
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

FILE_NAME = re.compile(r"(lesson|course)\.([a-z]{2,3}(?:[_-]\w+)?)\.(toml|md)", re.IGNORECASE)
COPYING_SECONDS = 60
"""Files that were copied or checked out together may differ by this much in age."""


class TranslatedPrediction(TomlTable, frozen=True, kw_only=True):
    question: str
    choices: tuple[str, ...]
    why: str = ""


class Translation(TomlTable, frozen=True, kw_only=True):
    """What is left out stays as it was written."""

    translates: str = ""
    """The `fingerprint` of the text that it was made from."""
    title: str = ""
    hints: tuple[Hint, ...] = ()
    takeaway: str = ""
    prediction: TranslatedPrediction | None = None
    goals: dict[str, str] = msgspec.field(default_factory=dict)


class CourseTranslation(TomlTable, frozen=True, kw_only=True):
    title: str = ""
    notice: str = ""
    chapters: dict[str, str] = msgspec.field(default_factory=dict)
    goals: dict[str, str] = msgspec.field(default_factory=dict)
    """By their original texts, those that many lessons share."""


def translated(course: Course, locale: str | None) -> Course:
    path = localised(course.folder / "course.toml", locale)
    whole = converted(read_toml(path, COURSE_FILE), CourseTranslation, path) if path else CourseTranslation()
    lessons = tuple(_translated(lesson, locale, whole) for lesson in course.lessons)
    return replace(course, title=whole.title or course.title, notice=whole.notice, lessons=lessons)


def _translated(lesson: Lesson, locale: str | None, whole: CourseTranslation) -> Lesson:
    """Hints or choices that no longer pair off with the lesson's are not used."""
    path = localised(lesson.folder / "lesson.toml", locale)
    words, prediction = _read(path) if path else Translation(), lesson.prediction
    if prediction and words.prediction and len(words.prediction.choices) == len(prediction.choices):
        prediction = replace(prediction, **msgspec.structs.asdict(words.prediction))
    texts = (words.goals.get(goal.id) or whole.goals.get(goal.text, goal.text) for goal in lesson.goals)
    return replace(
        lesson,
        title=words.title or lesson.title,
        chapter=whole.chapters.get(lesson.chapter, lesson.chapter),
        hints=words.hints if len(words.hints) == len(lesson.hints) else lesson.hints,
        takeaway=words.takeaway or lesson.takeaway,
        prediction=prediction,
        goals=tuple(replace(goal, text=text) for goal, text in zip(lesson.goals, texts, strict=True)),
    )


def _read(path: Path) -> Translation:
    words = converted(read_toml(path, COURSE_FILE), Translation, path)
    if any(map(lacks_a_language, words.hints)):
        raise damaged(path, "one of the `hints` needs a text for both `python` and `cuda`")
    return words


def is_translation(path: Path) -> bool:
    """`lesson.old.toml` has the name of one, and may hold secrets."""
    if not ((name := FILE_NAME.fullmatch(path.name)) and name[3].lower() == "toml"):
        return False
    try:
        converted(read_toml(path, COURSE_FILE), Translation if name[1].lower() == "lesson" else CourseTranslation, path)
    except Refusal:
        return False
    return True


def fingerprint(lesson: Lesson) -> str:
    """Of all that a learner reads. Rewrapping a paragraph does not change it."""
    prose = [lesson.text(language).split() for language in SUFFIXES]
    words = lesson.title, lesson.hints, lesson.takeaway, lesson.prediction, [goal.text for goal in lesson.goals]
    return hashlib.sha256(msgspec.json.encode((prose, words), order="sorted")).hexdigest()[:12]


def stale_translations(lesson: Lesson) -> Iterator[Problem]:
    """One that does not say what it translates is judged by its file's age."""
    names = (FILE_NAME.fullmatch(path.name) for path in sorted(lesson.folder.iterdir()))
    for locale in dict.fromkeys(name[2] for name in names if name and lesson.file("lesson.md").is_file()):
        words, prose = (lesson.file(f"lesson.{locale}.{suffix}") for suffix in ("toml", "md"))
        try:
            made_from = _read(words).translates if words.is_file() else ""
        except Refusal as refusal:
            yield replace(refusal.problem, severity="warning")
            continue
        age = lesson.file("lesson.md").stat().st_mtime - (prose if prose.is_file() else words).stat().st_mtime
        if made_from != fingerprint(lesson) if made_from else age > COPYING_SECONDS:
            message = f"The {locale} translation of {lesson.id} is older than its text."
            advice = f'Bring it up to date, then write translates = "{fingerprint(lesson)}" in {words.name}.'
            yield Problem(Kind.STALE_TRANSLATION, message, advice, severity="warning")
