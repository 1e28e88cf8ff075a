"""Carries out `gputui course`."""

import difflib
import os
import sys
import textwrap
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from gputui.cli.terminal import Terminal, print_lines
from gputui.course.export import export_course
from gputui.course.format import Course, Lesson, load_course
from gputui.course.gradescope import Assignment, write_bundle
from gputui.course.grading.classroom import Results, mark_class, write_reports
from gputui.course.grading.marks import Marker
from gputui.course.grading.submissions import students_in
from gputui.course.grading.versions import check_pins, installed_versions
from gputui.course.proof import prove
from gputui.course.scaffold import new_course
from gputui.course.verdict import Limits
from gputui.files.text import printable
from gputui.problem import Problem, Refusal


def new(options: Namespace) -> int:
    new_course(Path(options.folder))
    _print(f"Made {options.folder}, with the example lesson scale.", f"Next: gputui course check {options.folder}")
    return 0


def check(options: Namespace) -> int:
    names, folder = options.lessons, options.course
    if folder and not Path(folder, "course.toml").exists() and _is_lesson(folder):
        names, folder = [folder, *names], None
    course, versions = _course(folder), installed_versions()
    results: Counter[bool] = Counter()
    for proof in prove(course, _lessons(course, names), options.jobs or _cores()):
        results[proof.ok] += 1
        _print(f"{'ok  ' if proof.ok else 'FAIL'} {proof.lesson}/{proof.file}")
        goals = [f"[{'x' if goal.passed else ' '}] {goal.id}  {goal.detail}".rstrip() for goal in proof.goals]
        lines = [proof.detail] * (not proof.ok) + goals * options.verbose
        _print(*(textwrap.indent(line, "     ") for line in lines))
    _print(f"{course.title}: {results[True]} as they should be, {results[False]} not ({versions}).")
    try:
        check_pins(course, versions)
    except Refusal as refusal:
        Terminal().show_problem(Problem("pinned-version", refusal.problem.message, severity="warning"))
    return int(results[False] > 0)


def export(options: Namespace) -> int:
    course = _course(options.course)
    path = Path(options.output or f"{course.id}-{'gradescope.zip' if options.gradescope else 'students'}")
    if any(path.resolve().is_relative_to(lesson.folder.resolve()) for lesson in course.lessons):
        raise Refusal(Problem("cannot-write", f"{path} is inside a lesson.", "Choose another place with --output."))
    if options.gradescope:
        lessons = [lesson.id for lesson in _lessons(course, options.lessons)]
        write_bundle(course, Assignment(lessons, _seed(course, options), _limits(options)), path)
        _print(f"Wrote {path}. Upload it as the autograder, and keep it from students: it has the hidden cases.")
    else:
        count = export_course(course, path)
        _print(f"Wrote {count} files of {course.title} to {path}.", f"Students run: gputui learn --course {path.name}")
    return 0


def grade(options: Namespace) -> int:
    course, versions, terminal = _course(options.course), installed_versions(), Terminal()
    check_pins(course, versions)
    lessons, results = _lessons(course, options.lessons), Results(Path(options.output).absolute())
    students = students_in(Path(options.submissions).absolute(), leave_out=(results.folder, course.folder))
    if (earlier := results.claim(course, versions)) not in (None, versions):
        message = f"The earlier grades came from {earlier}, with other code or libraries, so all is graded afresh."
        terminal.show_problem(Problem("regrading", message, severity="note"))
    jobs = options.jobs or _cores()
    marker = Marker(lessons, _seed(course, options), _limits(options), versions, results.records)
    terminal.say(printable(f"Grading {course.title}: students {len(students)}, lessons {len(lessons)}."))
    try:
        with _elsewhere(), _bar() as bar, closing(mark_class(course, students, marker, jobs)) as marks:
            task = bar.add_task("", total=len(students) * len(lessons))
            for _ in marks:
                bar.advance(task)
        statuses = write_reports(course, students, marker, results)
    except KeyboardInterrupt:
        terminal.say("Stopped. The same command carries on from here.")
        raise
    tally = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    _print(f"{tally}. Programs run: {marker.checks} ({versions}).", f"Wrote {results.table} and {results.feedback}.")
    return 0


ACTIONS: dict[str, Callable[[Namespace], int]] = {"new": new, "check": check, "export": export, "grade": grade}


def _course(folder: str | None) -> Course:
    return load_course(os.curdir if folder is None and os.path.isfile("course.toml") else folder)


def _is_lesson(word: str) -> bool:
    return any(lesson.id == Path(word).name for lesson in _course(None).lessons)


def _lessons(course: Course, words: Sequence[str] | None) -> list[Lesson]:
    """In the course's order. A shell completes a lesson's name with a slash."""
    names, known = [Path(word.strip()).name for word in words or ()], [lesson.id for lesson in course.lessons]
    for name in names:
        if name not in known:
            near = difflib.get_close_matches(name, known, n=1)
            advice = f"Did you mean {near[0]}?" if near else f"Its lessons are {', '.join(known)}."
            raise Refusal(Problem("no-such-lesson", f"{course.title} has no lesson {name!r}.", advice))
    return [lesson for lesson in course.lessons if lesson.id in (names or known)]


def _seed(course: Course, options: Namespace) -> int:
    return course.seed if options.seed is None else int(options.seed)


def _limits(options: Namespace) -> Limits:
    usual = Limits()
    return Limits(
        options.timeout or usual.seconds,
        (options.memory or 0) << 20 or usual.memory_bytes,
        (options.max_output or 0) << 10 or usual.output_bytes,
    )


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _elsewhere() -> Iterator[None]:
    """A student's program that saves a file must not save it over one of the teacher's."""
    with TemporaryDirectory(prefix="gputui-grade-", ignore_cleanup_errors=True) as folder, chdir(folder):
        yield


def _bar() -> Progress:
    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), "left")
    hidden = not sys.stderr.isatty()
    return Progress(*columns, console=Console(stderr=True), transient=True, disable=hidden, speed_estimate_period=120)


def _print(*lines: str) -> None:
    print_lines(map(printable, lines))
