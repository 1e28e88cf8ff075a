"""Grades a class. Only a few students' work is in memory at once, however many there are."""

import codecs
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path

import msgspec
from msgspec import Struct

from gputui.course.format import Course
from gputui.course.format.versions import Versions
from gputui.course.grading.marks import FORMAT, RESULTS, Mark, Marker
from gputui.course.grading.reports import feedback, table
from gputui.course.grading.submissions import Student, open_submission
from gputui.course.grading.summary import Summary
from gputui.files.atomic import check_writable, write_atomically
from gputui.files.stored import read_json
from gputui.problem import Refusal


class Stamp(Struct, frozen=True):
    """Marks a folder as one that grading made."""

    format: int
    course: str
    versions: Versions


class Results:
    """The folder that grading writes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.table, self.feedback, self.records = folder / "grades.csv", folder / "feedback", folder / "records"
        self.summary = folder / "summary.txt"
        self._stamp = folder / "graded-with.json"

    def claim(self, course: Course, versions: Versions) -> Versions | None:
        """Returns the versions that last wrote here. Refuses a folder that holds anything else."""
        try:
            earlier = read_json(self._stamp, RESULTS, Stamp, FORMAT) if self._stamp.exists() else None
            if earlier is None and self.folder.exists() and any(self.folder.iterdir()):
                raise self._refusal("already holds files that grading did not write")
            if earlier and earlier.course != course.id:
                raise self._refusal(f"holds the grades of another course, {earlier.course}")
            self.folder.mkdir(parents=True, exist_ok=True)
            write_atomically(self._stamp, [msgspec.json.encode(Stamp(FORMAT, course.id, versions))])
            self.feedback.mkdir(exist_ok=True)
            self.records.mkdir(exist_ok=True)
        except OSError as error:
            raise self._refusal(f"cannot be written: {error.strerror}") from None
        check_writable(self.table)
        return earlier.versions if earlier else None

    def _refusal(self, cause: str) -> Refusal:
        return RESULTS.refusal(f"{self.folder} {cause}.")


def mark_class(course: Course, students: list[Student], marker: Marker, jobs: int) -> Generator[Mark, None, None]:
    """Yields each student's mark for each lesson, as they come. Closing it stops the programs that are running."""
    ids = [lesson.id for lesson in course.lessons]
    running: set[Future[Mark]] = set()

    def drain(room: int) -> Iterator[Mark]:
        while len(running) > room:
            for future in wait(running, 0.2, FIRST_COMPLETED).done:  # On Windows, Ctrl+c waits for the timeout.
                running.remove(future)
                yield future.result()

    with ThreadPoolExecutor(jobs) as pool:
        try:
            for student in students:
                submission = open_submission(student.path, ids)
                for lesson in marker.lessons:
                    yield from drain(jobs - 1)
                    running.add(pool.submit(marker.mark, lesson, submission))
            yield from drain(0)
        except BaseException:
            marker.cancel.set()
            raise


def write_reports(course: Course, students: list[Student], marker: Marker, results: Results) -> Summary:
    """After `mark_class`, every mark is on record."""
    ids = [lesson.id for lesson in course.lessons]
    summary = Summary(marker.lessons)

    def rows() -> Iterator[tuple[str, list[Mark]]]:
        for student in students:
            submission = open_submission(student.path, ids)
            marks = [marker.mark(lesson, submission) for lesson in marker.lessons]
            summary.add(student.name, marks)
            text = feedback(f"{course.title}, {student.name}", marker.lessons, marks, submission.notes, marker.versions)
            write_atomically(results.feedback / f"{student.name}.txt", [codecs.BOM_UTF8, text.encode()])
            yield student.name, marks

    write_atomically(results.table, table(marker.lessons, rows(), marker.versions))
    write_atomically(results.summary, [codecs.BOM_UTF8, *(f"{line}\n".encode() for line in summary.lines())])
    return summary
