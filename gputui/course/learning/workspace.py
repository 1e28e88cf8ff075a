"""A learner's folder: one plain program for each lesson begun, and the progress made."""

import difflib
import os
from itertools import count
from pathlib import Path

from gputui import folders
from gputui.course.format import SUFFIXES, Course, Language, Lesson, labels
from gputui.course.format.goals import in_language
from gputui.course.format.labels import label
from gputui.course.format.lesson import MEDALS, Medal
from gputui.course.format.translation import translated
from gputui.course.learning.progress import FILE_NAME, LessonRecord, ProgressFile, StoredProgress
from gputui.files.atomic import write_atomically
from gputui.files.reading import read_bytes
from gputui.files.source import PROGRAM, Source, read_source
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal
from gputui.reports.units import format_time

LANGUAGE_NAMES = {"python": "Python", "cuda": "CUDA C"}
MEDAL_SIGNS = {"bronze": "☆", "silver": "✪", "gold": "★"}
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
        self,
        course: Course,
        folder: Path,
        language: Language | None = None,
        locale: str | None = None,
        usual_locale: str | None = None,
    ) -> None:
        self.folder, self._original = folder, course
        self.progress = ProgressFile(folder, course.id)
        if (owner := self.progress.now.course) != course.id:
            message = f"{folder} holds your work on another course, {owner}."
            raise Refusal(Problem(Kind.OTHER_COURSE, message, "Name another folder with --work."))
        self.language = language or self.progress.now.language
        self._chosen_locale = locale or self.progress.now.locale
        self._read_in(self._chosen_locale or usual_locale)

    def _read_in(self, locale: str | None) -> None:
        self.course, self.locale = translated(self._original, locale), locale
        labels.use(locale)

    @property
    def is_new(self) -> bool:
        return not os.path.lexists(self.progress.path)

    def choose(self, language: Language, locale: str | None) -> None:
        """Both are remembered once a lesson is begun."""
        self.language, self._chosen_locale = language, locale or self._chosen_locale
        self._read_in(locale or self.locale)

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
        record = self.record(lesson)
        names = ", ".join(name for each, name in LANGUAGE_NAMES.items() if each in record.passed)
        if record.medal and record.best_us:
            best = format_time(min(record.best_us.values()) * 1000)
            return MEDAL_SIGNS[record.medal], label("{medal}, {time} modelled", medal=label(record.medal), time=best)
        if names:
            return "✔", label("passed ({languages})", languages=names)
        begun = any(os.path.exists(self.folder / f"{lesson.id}{suffix}") for suffix in SUFFIXES.values())
        return ("◐", label("begun")) if begun else ("·", "")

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
        language, locale, now = self.language, self._chosen_locale, self.progress.now

        def remember(progress: StoredProgress) -> None:
            progress.language, progress.locale = language, locale

        if (language, locale) != (now.language, now.locale) or self.is_new:
            self.progress.change(remember)
        return read_source(str(path))

    def is_untouched(self, lesson: Lesson, source: Source) -> bool:
        return source.text == read_source(str(lesson.program("starter", self.language_of(lesson)))).text

    def solution(self, lesson: Lesson) -> Source | None:
        """None until a lesson is passed, or a problem has won silver, and in a course that comes without."""
        path, record = lesson.program("solution", self.language_of(lesson)), self.record(lesson)
        is_earned = record.medal in MEDALS[1:] if lesson.medals else record.passed
        return read_source(str(path)) if is_earned and path.is_file() else None

    def solution_diff(self, lesson: Lesson) -> str:
        """What it changes in the starter."""
        if not (solution := self.solution(lesson)):
            return ""
        starter = read_source(str(lesson.program("starter", self.language_of(lesson))))
        diff = difflib.unified_diff(starter.text.splitlines(), solution.text.splitlines(), lineterm="")
        rows = list(diff)[3:]  # Past the two files' names and the first hunk's heading.
        return "\n".join("…" if row.startswith("@@") else row for row in rows).rstrip()

    def reset(self, lesson: Lesson) -> Path | None:
        """Puts the starter back, and returns where the old program now is."""
        path, starter, language = self.path(lesson), self._starter(lesson), self.language_of(lesson)
        copy = self._keep_copy(path) if os.path.exists(path) else None
        _make_folder(self.folder)
        write_atomically(path, [starter])

        def forget(now: StoredProgress) -> None:
            record = now.of(lesson.id)
            record.passed, record.hints, record.predicted = record.passed - {language}, 0, None

        self.progress.change(forget)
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
        return [in_language(hint, self.language_of(lesson)) for hint in lesson.hints[: self.record(lesson).hints]]

    def take_hint(self, lesson: Lesson) -> None:
        wanted = min(self.record(lesson).hints + 1, len(lesson.hints))
        self.progress.change(lambda now: setattr(now.of(lesson.id), "hints", max(wanted, now.of(lesson.id).hints)))

    def predict(self, lesson: Lesson, choice: int) -> None:
        self.progress.change(lambda now: setattr(now.of(lesson.id), "predicted", choice))

    def note_pass(
        self, lesson: Lesson, language: Language, us: float | None = None, medal: Medal | None = None
    ) -> None:
        def note(now: StoredProgress) -> None:
            record = now.of(lesson.id)
            record.passed.add(language)
            if us and medal:
                record.best_us[language] = min(us, record.best_us.get(language, us))
                record.medal = max(medal, record.medal or medal, key=MEDALS.index)

        self.progress.change(note)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        message = f"The folder {folder} cannot be made: {error.strerror}."
        raise Refusal(Problem(Kind.CANNOT_WRITE, message, "Correct that, or name another with --work.")) from None
