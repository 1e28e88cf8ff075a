"""Marks one student's work on one lesson, and remembers the mark under a digest of all that it depends on."""

import os
import posixpath
import re
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from gputui.course.checking.check import check
from gputui.course.checking.verdict import ProcessLimits
from gputui.course.format import SUFFIXES, Language, Lesson
from gputui.course.format.goals import written_in
from gputui.course.format.translation import is_translation
from gputui.course.format.versions import Versions, digest, files_digest
from gputui.course.grading.helpers import files_for
from gputui.course.grading.submissions import Submission, Unreadable, Upload
from gputui.files.atomic import write_atomically
from gputui.files.reading import FileKind
from gputui.files.source import Source, read_source
from gputui.files.stored import read_json
from gputui.files.trees import files_in
from gputui.kinds import Kind
from gputui.limits import SOURCE_BYTES
from gputui.problem import Problem, Refusal
from gputui.reports.diagnostic import diagnostic
from gputui.worker.program import language_of

FORMAT = 1
RESULTS = FileKind("a record of grading", Kind.CANNOT_WRITE, SOURCE_BYTES, "Choose another folder with --output.")
SHOWN_PROBLEMS = 5
JUDGED = ("passed", "partial", "failed")
"""The statuses of a program that stayed within its limits, and ran to its end."""


class GoalMark(Struct, frozen=True):
    text: str
    passed: bool
    earned: float
    points: float
    detail: str
    is_waiting: bool = False


class Mark(Struct, frozen=True):
    status: str
    earned: float = 0
    goals: tuple[GoalMark, ...] = ()
    remarks: tuple[str, ...] = ()
    file: str = ""
    us: float | None = None
    """The modelled time, if the results are right."""
    likeness: str = ""
    """Equal for programs that differ only in spaces and comments."""


class Record(Struct, frozen=True):
    format: int
    versions: Versions
    limits: ProcessLimits
    mark: Mark


class Cancelled(Exception):
    pass


def points_of(lesson: Lesson) -> float:
    return sum(goal.points for goal in lesson.goals)


def _is_prose(path: Path) -> bool:
    return path.suffix.lower() == ".md" or is_translation(path)


def _lesson_digest(lesson: Lesson) -> str:
    """Without the prose, so that mending a typo regrades nobody."""
    files = files_digest(lesson.folder, (path for path in files_in(lesson.folder) if not _is_prose(path)))
    return digest([files.encode(), msgspec.json.encode(lesson.gpu())])  # A device file may lie outside the folder.


def _laid_out(files: dict[str, bytes], name: str) -> dict[str, bytes]:
    """The program takes the lesson's name, and folders that hold all the files are dropped."""
    program, *helpers = files
    top = posixpath.commonpath([posixpath.dirname(each) for each in files])
    paths = posixpath.join(posixpath.dirname(program), name), *helpers
    return {path.removeprefix(top).lstrip("/"): data for path, data in zip(paths, files.values(), strict=True)}


class Marker:
    """May be used from several threads."""

    def __init__(
        self, lessons: list[Lesson], seed: int, limits: ProcessLimits, versions: Versions, records: Path
    ) -> None:
        self.lessons, self.versions = lessons, versions
        self.cancel = threading.Event()
        self.checks = 0
        """How many programs were run, rather than remembered."""
        self._seed, self._limits, self._records = seed, limits, records
        self._counting = threading.Lock()
        self._terms = {
            lesson.id: msgspec.json.encode((versions, str(seed), lesson.id, _lesson_digest(lesson)))
            for lesson in lessons
        }

    def mark(self, lesson: Lesson, submission: Submission) -> Mark:
        """Of a program in each language, the better counts."""
        uploads = submission.programs.get(lesson.id, {})
        marks = [self._mark_upload(lesson, language, upload, submission) for language, upload in uploads.items()]
        nothing = Mark("unreadable" if submission.damaged else "missing")
        return max(marks, key=lambda mark: (mark.earned, mark.status != "untouched"), default=nothing)

    def _mark_upload(self, lesson: Lesson, language: Language, upload: Upload, submission: Submission) -> Mark:
        try:
            files = _laid_out(files_for(upload, submission), lesson.id + SUFFIXES[language])
        except Unreadable as error:
            return Mark("unreadable", remarks=(str(error),), file=upload.shown)
        path = self._records / f"{digest((self._terms[lesson.id], msgspec.msgpack.encode(files)))[:32]}.json"
        if (mark := self._recall(path)) is None:
            mark = self._judge(lesson, language, files)
            write_atomically(path, [msgspec.json.encode(Record(FORMAT, self.versions, self._limits, mark))])
        return replace(mark, file=upload.shown)

    def _recall(self, path: Path) -> Mark | None:
        """New limits give another try only to the programs that did not reach their end."""
        with suppress(Refusal):
            record = read_json(path, RESULTS, Record, FORMAT)
            if record.mark.status in JUDGED or record.limits == self._limits:
                return record.mark
        return None

    def _judge(self, lesson: Lesson, language: Language, files: dict[str, bytes]) -> Mark:
        starter = lesson.program("starter", language)
        if not starter.is_file():
            return Mark("wrong-language", remarks=(f"This lesson takes no {SUFFIXES[language]} file.",))
        with tempfile.TemporaryDirectory(prefix="gputui-grade-", ignore_cleanup_errors=True) as folder:
            for name, data in files.items():
                with suppress(OSError):  # A name that this system cannot hold. The compiler will say what is missing.
                    Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                    Path(folder, name).write_bytes(data)
            path = Path(folder, next(iter(files)))
            try:
                source = read_source(str(path))
            except Refusal as refusal:
                remark = f"{str(refusal).replace(str(path), 'It')} {refusal.problem.advice}"
                return Mark("unreadable", remarks=(remark,))
            if source.text.split() == read_source(str(starter)).text.split():
                return Mark("untouched", remarks=("This is the starter, unchanged.",))
            code = re.sub(language_of(source.path).comment_pattern, "", source.text)
            likeness = digest(["".join(code.split()).encode(errors="replace"), *list(files.values())[1:]])[:16]
            return replace(self._check(lesson, source), likeness=likeness)

    def _check(self, lesson: Lesson, source: Source) -> Mark:
        if written_in(source.path) == "cuda" and "ziglang" not in self.versions.libraries:  # No student's fault.
            message = "A submission is in CUDA C, and gputui's cuda-c extra, the compiler, is not installed."
            raise Refusal(Problem(Kind.MISSING_EXTRA, message, 'Install it: pip install "gputui[cuda-c]"'))
        verdict = check(lesson, source, self._seed, self._limits, self.cancel)
        if self.cancel.is_set():
            raise Cancelled
        with self._counting:
            self.checks += 1

        def tidy(text: str) -> str:
            return text.replace(os.path.dirname(source.path) + os.sep, "")

        goals = tuple(
            GoalMark(g.text, g.passed, g.earned, g.points, tidy(g.detail), g.is_waiting) for g in verdict.goals
        )
        errors = [problem for problem in verdict.problems if problem.severity == "error"]
        remarks = tuple(tidy(diagnostic(problem, source).plain) for problem in errors[:SHOWN_PROBLEMS])
        earned = round(sum(goal.earned for goal in goals), 6)
        judged = "passed" if verdict.passed else "partial" if earned else "failed"
        return Mark(judged if verdict.outcome == "checked" else verdict.outcome, earned, goals, remarks, us=verdict.us)
