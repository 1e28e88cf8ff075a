"""What a learner has done in a course, kept in the work folder. It serves the learner alone: grading never reads it."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import msgspec

from gputui import limits
from gputui.course.format import Language
from gputui.course.format.lesson import Medal
from gputui.files.atomic import write_atomically
from gputui.files.reading import FileKind
from gputui.files.stored import read_json
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

FORMAT = 1
FILE_NAME = ".progress.json"
PROGRESS = FileKind(
    "a progress file", Kind.PROGRESS_UNREADABLE, limits.PROGRESS_BYTES, "Mend it, or move it away to start a new one."
)

Count = Annotated[int, msgspec.Meta(ge=0)]


class LessonRecord(msgspec.Struct, omit_defaults=True):
    """The progress in one lesson."""

    passed: set[Language] = set()
    """The languages in which every goal was once met."""
    hints: Count = 0
    predicted: Count | None = None
    best_us: dict[Language, float] = {}
    """The least modelled time of a program that met every goal."""
    medal: Medal | None = None


class StoredProgress(msgspec.Struct):
    format: int
    course: str
    language: Language = "python"
    lessons: dict[str, LessonRecord] = {}
    locale: str | None = None
    """Of the text, if the learner has chosen one."""

    def of(self, lesson: str) -> LessonRecord:
        return self.lessons.setdefault(lesson, LessonRecord())


class ProgressFile:
    """While the file cannot be understood or written, `trouble` says so, and progress lasts as long as this object."""

    def __init__(self, folder: Path, course: str) -> None:
        self.path = folder / FILE_NAME
        self.now = StoredProgress(FORMAT, course)
        self.trouble: Problem | None = None
        self._unsaved: list[Callable[[StoredProgress], object]] = []
        self.refresh()

    def refresh(self) -> None:
        """Takes in what other windows have saved."""
        try:
            self._load()
        except Refusal as refusal:
            self.trouble = refusal.problem

    def change(self, edit: Callable[[StoredProgress], object]) -> None:
        """`edit` is applied to the file as it is at that moment, so two windows lose nothing of each other's."""
        edit(self.now)
        self._unsaved.append(edit)
        try:
            with _locked(self.path.with_suffix(".lock")):
                self._load()
                write_atomically(self.path, [msgspec.json.format(msgspec.json.encode(self.now, order="sorted")), b"\n"])
            self._unsaved, self.trouble = [], None
        except Refusal as refusal:
            self.trouble = refusal.problem

    def _load(self) -> None:
        self.now = _read(self.path) or StoredProgress(
            FORMAT, self.now.course, self.now.language, locale=self.now.locale
        )
        for edit in self._unsaved:
            edit(self.now)


def _read(path: Path) -> StoredProgress | None:
    try:
        return read_json(path, PROGRESS, StoredProgress, FORMAT) if os.path.lexists(path) else None
    except Refusal as refusal:
        message = f"{refusal} It is left alone, and new progress is not saved. Your programs are safe."
        advice = refusal.problem.advice if refusal.problem.kind == Kind.NEWER_FORMAT else PROGRESS.advice
        raise PROGRESS.refusal(message, advice) from None


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """The system drops the lock with the process, so a crash leaves none behind."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("ab")
    except OSError as error:
        message = f"Progress cannot be saved in {path.parent}: {error.strerror}."
        raise Refusal(
            Problem(Kind.CANNOT_WRITE, message, "Correct that, or name another folder with --work.")
        ) from None
    with file:
        with suppress(OSError):  # Some network drives have no locks. The write is atomic even so.
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX)
        yield
