"""`gputui course grade`."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import chdir, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from gputui.cli.commands.course import choices
from gputui.cli.parser import Parser
from gputui.cli.terminal import Terminal, tell
from gputui.course.checking.verdict import ProcessLimits
from gputui.course.format.versions import check_pins, installed_versions
from gputui.course.grading.classroom import Results, mark_class, write_reports
from gputui.course.grading.marks import Marker
from gputui.course.grading.submissions import students_in
from gputui.files.text import printable
from gputui.kinds import Kind
from gputui.problem import Problem

SHOWN = 3
EXAMPLES = {
    "gputui course grade --course gpu101 class": "Write grades/; run it again to resume, or after a late submission",
    "gputui course grade --course gpu101 --lessons scale -o week1 class": "One assignment, in a folder of its own",
}


def parse(parser: Parser, words: Sequence[str]) -> Namespace:
    parser.add_argument("submissions", metavar="SUBMISSIONS", help="the class's folder")
    parser.add_argument("--course", metavar="DIR", help=choices.WHICH_COURSE)
    purpose = "where the table, the feedback and the records go (default: %(default)s)"
    parser.add_argument("-o", "--output", default="grades", metavar="DIR", help=purpose)
    choices.add_jobs(parser)
    choices.add_terms(parser, ProcessLimits())
    return parser.read(words)


def execute(options: Namespace) -> int:
    course, versions, terminal = choices.chosen_course(options.course), installed_versions(), Terminal()
    check_pins(course, versions)
    lessons, results = choices.chosen_lessons(course, options.lessons), Results(Path(options.output).absolute())
    students = students_in(Path(options.submissions).absolute(), leave_out=(results.folder, course.folder))
    if (earlier := results.claim(course, versions)) not in (None, versions):
        message = f"The earlier grades came from {earlier}, with other code or libraries, so all is graded afresh."
        terminal.show_problem(Problem(Kind.REGRADING, message, severity="note"))
    seed, limits = choices.chosen_seed(course, options), choices.chosen_limits(options)
    marker = Marker(lessons, seed, limits, versions, results.records)
    terminal.say(printable(f"Grading {course.title}: students {len(students)}, lessons {len(lessons)}."))
    try:
        with _elsewhere(), _bar() as bar, closing(mark_class(course, students, marker, options.jobs)) as marks:
            task = bar.add_task("", total=len(students) * len(lessons))
            for _ in marks:
                bar.advance(task)
        summary = write_reports(course, students, marker, results)
    except KeyboardInterrupt:
        terminal.say("Stopped. The same command carries on from here.")
        raise
    tally = ", ".join(f"{count} {status}" for status, count in summary.statuses.most_common())
    tell(f"{tally}. Programs run: {marker.checks} ({versions}).", *summary.missed_goals()[:SHOWN])
    tell(*(f"Identical programs, in {group}" for group in summary.identical()[:SHOWN]))
    tell(f"Wrote {results.table}, {results.summary} and {results.feedback}.")
    return 0


@contextmanager
def _elsewhere() -> Iterator[None]:
    """A student's program that saves a file must not save it over one of the teacher's."""
    with TemporaryDirectory(prefix="gputui-grade-", ignore_cleanup_errors=True) as folder, chdir(folder):
        yield


def _bar() -> Progress:
    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), "left")
    hidden = not sys.stderr.isatty()
    return Progress(*columns, console=Console(stderr=True), transient=True, disable=hidden, speed_estimate_period=120)
