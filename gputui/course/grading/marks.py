"""Marks one student's work on one lesson, and remembers the mark under a digest of all that it depends on."""

import os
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
from gputui.course.grading.submissions import Submission, Unreadable, Upload
from gputui.course.grading.versions import Versions, digest, files_digest
from gputui.files.atomic import write_atomically
from gputui.files.reading import FileKind
from gputui.files.source import Source, read_source
from gputui.files.stored import read_json
from gputui.files.trees import files_in
from gputui.kinds import Kind
from gputui.limits import SOURCE_BYTES
from gputui.problem import Problem, Refusal
from gputui.reports.diagnostic import diagnostic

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


class Mark(Struct, frozen=True):
    status: str
    earned: float = 0
    goals: tuple[GoalMark, ...] = ()
    remarks: tuple[str, ...] = ()
    file: str = ""


class Record(Struct, frozen=True):
    format: int
    versions: Versions
    limits: ProcessLimits
    mark: Mark


class Cancelled(Exception):
    pass


def points_of(lesson: Lesson) -> float:
    return sum(goal.points for goal in lesson.goals)


def _lesson_digest(lesson: Lesson) -> str:
    """Without the prose, so that mending a typo regrades nobody."""
    files = files_digest(lesson.folder, (path for path in files_in(lesson.folder) if path.suffix.lower() != ".md"))
    return digest([files.encode(), msgspec.json.encode(lesson.gpu())])  # A device file may lie outside the folder.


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
        marks = [self._mark_upload(lesson, language, upload) for language, upload in uploads.items()]
        nothing = Mark("unreadable" if submission.damaged else "missing")
        return max(marks, key=lambda mark: (mark.earned, mark.status != "untouched"), default=nothing)

    def _mark_upload(self, lesson: Lesson, language: Language, upload: Upload) -> Mark:
        try:
            data = upload.read()
        except Unreadable as error:
            return Mark("unreadable", remarks=(str(error),), file=upload.shown)
        path = self._records / f"{digest((self._terms[lesson.id], language.encode(), data))[:32]}.json"
        if (mark := self._recall(path)) is None:
            mark = self._judge(lesson, language, data)
            write_atomically(path, [msgspec.json.encode(Record(FORMAT, self.versions, self._limits, mark))])
        return replace(mark, file=upload.shown)

    def _recall(self, path: Path) -> Mark | None:
        """New limits give another try only to the programs that did not reach their end."""
        with suppress(Refusal):
            record = read_json(path, RESULTS, Record, FORMAT)
            if record.mark.status in JUDGED or record.limits == self._limits:
                return record.mark
        return None

    def _judge(self, lesson: Lesson, language: Language, data: bytes) -> Mark:
        starter = lesson.program("starter", language)
        if not starter.is_file():
            return Mark("wrong-language", remarks=(f"This lesson takes no {SUFFIXES[language]} file.",))
        with tempfile.TemporaryDirectory(prefix="gputui-grade-", ignore_cleanup_errors=True) as folder:
            path = Path(folder, lesson.id + SUFFIXES[language])
            path.write_bytes(data)
            try:
                source = read_source(str(path))
            except Refusal as refusal:
                remark = f"{str(refusal).replace(str(path), 'It')} {refusal.problem.advice}"
                return Mark("unreadable", remarks=(remark,))
            if source.text.split() == read_source(str(starter)).text.split():
                return Mark("untouched", remarks=("This is the starter, unchanged.",))
            return self._check(lesson, source)

    def _check(self, lesson: Lesson, source: Source) -> Mark:
        if source.path.endswith(".cu") and "ziglang" not in self.versions.libraries:  # No student's fault.
            message = "A submission is in CUDA C, and gputui's cuda-c extra, the compiler, is not installed."
            raise Refusal(Problem(Kind.MISSING_EXTRA, message, 'Install it: pip install "gputui[cuda-c]"'))
        verdict = check(lesson, source, self._seed, self._limits, self.cancel)
        if self.cancel.is_set():
            raise Cancelled
        with self._counting:
            self.checks += 1

        def tidy(text: str) -> str:
            return text.replace(os.path.dirname(source.path) + os.sep, "")

        goals = tuple(GoalMark(g.text, g.passed, g.earned, g.points, tidy(g.detail)) for g in verdict.goals)
        errors = [problem for problem in verdict.problems if problem.severity == "error"]
        remarks = tuple(tidy(diagnostic(problem, source).plain) for problem in errors[:SHOWN_PROBLEMS])
        earned = sum(goal.earned for goal in goals)
        judged = "passed" if verdict.passed else "partial" if earned else "failed"
        return Mark(judged if verdict.outcome == "checked" else verdict.outcome, earned, goals, remarks)
