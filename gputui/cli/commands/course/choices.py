"""The options that the teacher's commands share, and what they choose."""

import difflib
import os
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from gputui.cli.options import whole_number
from gputui.cli.parser import Parser
from gputui.course.checking.verdict import ProcessLimits
from gputui.course.format import Course, Lesson, load_course
from gputui.files.reading import in_any_case
from gputui.kinds import Kind
from gputui.limits import available_cores
from gputui.problem import Problem, Refusal

WHICH_COURSE = "the course's folder (default: this folder if it is a course, else the built-in course)"
TERMS = {
    "lessons": "--lessons",
    "seed": "--seed",
    "timeout": "--timeout",
    "memory": "--memory",
    "max_output": "--max-output",
}


def add_jobs(parser: Parser) -> None:
    cores = available_cores()
    purpose = "programs to check at once (default: one for each core)"
    parser.add_argument("-j", "--jobs", type=whole_number(1, 256), default=cores, metavar="N", help=purpose)


def add_terms(parser: Parser, usual: ProcessLimits) -> None:
    add = parser.add_argument_group("grading").add_argument
    parser.set_defaults(usual_limits=usual)
    add("--lessons", type=lambda word: word.split(","), metavar="A,B", help="grade only these (default: all)")
    add("--seed", type=whole_number(0, 2**63 - 1), metavar="N", help="for the random inputs (default: the course's)")
    for flag, metavar, least, most, purpose in (
        ("--timeout", "SECONDS", 1, 86_400, f"for each run of a program (default: {usual.seconds:g})"),
        ("--memory", "MIB", 256, 1 << 20, f"for each run of a program (default: {usual.memory_bytes >> 20})"),
        ("--max-output", "KIB", 1, 1 << 20, f"that a program may print (default: {usual.output_bytes >> 10})"),
    ):
        add(flag, type=whole_number(least, most), metavar=metavar, help=purpose)


def is_course(folder: str) -> bool:
    return os.path.isfile(in_any_case(Path(folder, "course.toml")))


def chosen_course(folder: str | None) -> Course:
    return load_course(os.curdir if folder is None and is_course(os.curdir) else folder)


def chosen_lessons(course: Course, words: Sequence[str] | None) -> list[Lesson]:
    """In the course's order. A shell completes a lesson's name with a slash."""
    names, known = [Path(word.strip()).name for word in words or ()], [lesson.id for lesson in course.lessons]
    for name in names:
        if name not in known:
            near = difflib.get_close_matches(name, known, n=1)
            advice = f"Did you mean {near[0]}?" if near else f"Its lessons are {', '.join(known)}."
            raise Refusal(Problem(Kind.NO_SUCH_LESSON, f"{course.title} has no lesson {name!r}.", advice))
    return [lesson for lesson in course.lessons if lesson.id in (names or known)]


def chosen_seed(course: Course, options: Namespace) -> int:
    return course.seed if options.seed is None else int(options.seed)


def chosen_limits(options: Namespace) -> ProcessLimits:
    usual = options.usual_limits
    return ProcessLimits(
        options.timeout or usual.seconds,
        (options.memory or 0) << 20 or usual.memory_bytes,
        (options.max_output or 0) << 10 or usual.output_bytes,
    )
