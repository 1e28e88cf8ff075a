"""A learner's folder: one plain program for each lesson begun, and the progress made."""

import difflib
import os
from itertools import count
from pathlib import Path

from gputui import folders
from gputui.course.format import SUFFIXES, Course, Language, Lesson
from gputui.course.learning.progress import FILE_NAME, LessonRecord, ProgressFile
from gputui.files.atomic import write_atomically
from gputui.files.reading import read_bytes
from gputui.files.source import PROGRAM, Source, read_source
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

LANGUAGE_NAMES = {"python": "Python", "cuda": "CUDA C"}
COPIES = "before-reset"


def default_folder(course: Course) -> Path:
    """The same wherever the command is typed, unless that is in a work folder of this course."""
    here = Path(os.curdir)
    if os.path.isfile(FILE_NAME) and ProgressFile(here, course.id).now.course == course.id:
        return here
    return folders.work() / course.id


class Workspace:
    """Nothing is written until a lesson is begun."""

    def __init__(
        self, course: Course, folder: Path, language: Language | None = None, locale: str | None = None
    ) -> None:
        self.course, self.folder, self.locale = course, folder, locale
        self.progress = ProgressFile(folder, course.id)
        if (owner := self.progress.now.course) != course.id:
            message = f"{folder} holds your work on another course, {owner}."
            raise Refusal(Problem(Kind.OTHER_COURSE, message, "Name another folder with --work."))
        self.language = language or self.progress.now.language

    # Finding one's way

    def find(self, word: str | None) -> Lesson:
        """By name, by number or by the name of its file. With no word, the first that is unfinished."""
        lessons = self.course.lessons
        if word is None:
            return next((lesson for lesson in lessons if not self.record(lesson).passed), lessons[-1])
        numbered = {str(number): lesson for number, lesson in enumerate(lessons, 1)}
        named = {lesson.id: lesson for lesson in lessons}
        stem = Path(word).stem.lower()
        if lesson := named.get(word) or numbered.get(word.lstrip("0")) or named.get(stem):
            return lesson
        near = [name for name in named if stem and stem in name] or difflib.get_close_matches(stem, list(named), n=1)
        guess = f"Did you mean {near[0]}? " if near else ""
        advice = f"{guess}gputui learn --list shows all {len(lessons)}."
        raise Refusal(Problem(Kind.NO_SUCH_LESSON, f"There is no lesson {word!r}.", advice))

    def number(self, lesson: Lesson) -> int:
        return [each.id for each in self.course.lessons].index(lesson.id) + 1

    def neighbour(self, lesson: Lesson, step: int) -> Lesson | None:
        index = self.number(lesson) - 1 + step
        return self.course.lessons[index] if 0 <= index < len(self.course.lessons) else None

    def record(self, lesson: Lesson) -> LessonRecord:
        return self.progress.now.lessons.get(lesson.id, LessonRecord())

    @property
    def finished(self) -> int:
        return sum(bool(self.record(lesson).passed) for lesson in self.course.lessons)

    def standing(self, lesson: Lesson) -> tuple[str, str]:
        """A sign, and the same in words."""
        if passed := self.record(lesson).passed:
            return "✔", f"passed ({', '.join(name for each, name in LANGUAGE_NAMES.items() if each in passed)})"
        begun = any(os.path.exists(self.folder / f"{lesson.id}{suffix}") for suffix in SUFFIXES.values())
        return ("◐", "begun") if begun else ("·", "")

    # The programs

    def language_of(self, lesson: Lesson) -> Language:
        """The chosen one, unless the lesson comes only in the other."""
        offered = lesson.languages
        return self.language if self.language in offered or not offered else offered[0]

    def path(self, lesson: Lesson) -> Path:
        return self.folder / f"{lesson.id}{SUFFIXES[self.language_of(lesson)]}"

    def text(self, lesson: Lesson) -> str:
        return lesson.text(self.language_of(lesson), self.locale)

    def begin(self, lesson: Lesson) -> Source:
        """The learner's program. The starter is copied only where there is none, so no upgrade touches their work."""
        path = self.path(lesson)
        if not os.path.lexists(path):
            _make_folder(self.folder)
            write_atomically(path, [self._starter(lesson)])
        if self.language != self.progress.now.language or not os.path.lexists(self.progress.path):
            language = self.language
            self.progress.change(lambda progress: setattr(progress, "language", language))
        return read_source(str(path))

    def is_untouched(self, lesson: Lesson, source: Source) -> bool:
        return source.text == read_source(str(lesson.program("starter", self.language_of(lesson)))).text

    def solution(self, lesson: Lesson) -> Source | None:
        """None until the lesson is passed, and in a course that comes without."""
        path = lesson.program("solution", self.language_of(lesson))
        return read_source(str(path)) if self.record(lesson).passed and path.is_file() else None

    def reset(self, lesson: Lesson) -> Path | None:
        """Puts the starter back, and returns where the old program now is."""
        path, starter, language = self.path(lesson), self._starter(lesson), self.language_of(lesson)
        copy = self._keep_copy(path) if os.path.exists(path) else None
        _make_folder(self.folder)
        write_atomically(path, [starter])
        self.progress.change(
            lambda now: now.lessons.update({lesson.id: LessonRecord(now.of(lesson.id).passed - {language})})
        )
        return copy

    def _starter(self, lesson: Lesson) -> bytes:
        return read_bytes(lesson.program("starter", self.language_of(lesson)), PROGRAM)

    def _keep_copy(self, path: Path) -> Path:
        """Under a name of its own, which a grader will not take for the answer."""
        _make_folder(self.folder / COPIES)
        names = (self.folder / COPIES / f"{path.stem}.{number}{path.suffix}" for number in count(1))
        copy = next(name for name in names if not os.path.lexists(name))
        write_atomically(copy, [read_bytes(path, PROGRAM)])
        return copy

    # Progress

    def hints(self, lesson: Lesson) -> list[str]:
        """Those given so far."""
        return list(lesson.hints[: self.record(lesson).hints])

    def take_hint(self, lesson: Lesson) -> None:
        wanted = min(self.record(lesson).hints + 1, len(lesson.hints))
        self.progress.change(lambda now: setattr(now.of(lesson.id), "hints", max(wanted, now.of(lesson.id).hints)))

    def predict(self, lesson: Lesson, choice: int) -> None:
        self.progress.change(lambda now: setattr(now.of(lesson.id), "predicted", choice))

    def note_pass(self, lesson: Lesson, language: Language) -> None:
        self.progress.change(lambda now: now.of(lesson.id).passed.add(language))


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        message = f"The folder {folder} cannot be made: {error.strerror}."
        raise Refusal(Problem(Kind.CANNOT_WRITE, message, "Correct that, or name another with --work.")) from None
