"""`gputui course check`."""

import textwrap
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from gputui.cli.commands.course.choices import WHICH_COURSE, add_jobs, chosen_course, chosen_lessons, is_course
from gputui.cli.parser import Parser
from gputui.cli.terminal import Terminal, tell
from gputui.course.authoring.proof import encoding_doubts, prove
from gputui.course.format.translation import stale_translations
from gputui.course.format.versions import check_pins, installed_versions
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal
from gputui.reports.units import format_time
from gputui.status import FAILED

EXAMPLES = {
    "gputui course check gpu101": "Every lesson; the status is 1 if any program is not as it should be",
    "gputui course check -v gpu101 scale": "One lesson, with the figure that each program reaches",
}


def parse(parser: Parser, words: Sequence[str]) -> Namespace:
    parser.add_argument("course", nargs="?", metavar="DIR", help=WHICH_COURSE)
    parser.add_argument("lessons", nargs="*", default=[], metavar="LESSON", help="check only these")
    parser.add_argument("-v", "--verbose", action="store_true", help="show every goal with its figure")
    add_jobs(parser)
    return parser.read(words, in_any_order=True)


def execute(options: Namespace) -> int:
    names, folder = options.lessons, options.course
    if folder and not is_course(folder) and _is_lesson(folder):
        names, folder = [folder, *names], None
    course, versions = chosen_course(folder), installed_versions()
    lessons = chosen_lessons(course, names)
    for doubt in (*encoding_doubts(lessons), *(each for lesson in lessons for each in stale_translations(lesson))):
        Terminal().show_problem(doubt)
    results: Counter[bool] = Counter()
    warned: set[str] = set()
    for proof in prove(course, lessons, options.jobs):
        results[proof.ok] += 1
        tell(f"{'ok  ' if proof.ok else 'FAIL'} {proof.lesson}/{proof.file}")
        goals = [f"[{'x' if goal.passed else ' '}] {goal.id}  {goal.detail}".rstrip() for goal in proof.goals]
        time = [] if proof.us is None else [f"Modelled time: {format_time(proof.us * 1000)}"]
        lines = [proof.detail] * (not proof.ok) + (goals + time) * options.verbose
        tell(*(textwrap.indent(line, "     ") for line in lines))
        if proof.warning and proof.lesson not in warned:
            warned.add(proof.lesson)
            Terminal().show_problem(proof.warning)
    tell(f"{course.title}: {results[True]} as they should be, {results[False]} not ({versions}).")
    try:
        check_pins(course, versions)
    except Refusal as refusal:
        Terminal().show_problem(Problem(Kind.PINNED_VERSION, refusal.problem.message, severity="warning"))
    return FAILED if results[False] else 0


def _is_lesson(word: str) -> bool:
    return any(lesson.id == Path(word).name for lesson in chosen_course(None).lessons)
