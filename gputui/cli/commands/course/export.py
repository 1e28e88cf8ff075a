"""`gputui course export`."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from gputui.cli.commands.course import choices
from gputui.cli.destinations import check_destinations
from gputui.cli.options import whole_number
from gputui.cli.parser import Parser
from gputui.cli.terminal import tell
from gputui.course.authoring.export import export_course
from gputui.course.checking.verdict import ProcessLimits
from gputui.course.grading.gradescope import MEMORY_BYTES, MINUTES, Assignment, write_bundle
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

EXAMPLES = {
    "gputui course export gpu101": "Write gpu101-students/, with no solutions",
    "gputui course export --gradescope --lessons scale -o week1.zip gpu101": "An autograder for one lesson",
}


def parse(parser: Parser, words: Sequence[str]) -> Namespace:
    parser.add_argument("course", nargs="?", metavar="DIR", help=choices.WHICH_COURSE)
    purpose = "a new folder or zip (default: ID-students or ID-gradescope.zip)"
    parser.add_argument("-o", "--output", metavar="PATH", help=purpose)
    parser.add_argument("--gradescope", action="store_true", help="write an autograder, with the options below")
    choices.add_terms(parser, ProcessLimits(memory_bytes=MEMORY_BYTES))
    purpose = "the autograder's time limit on Gradescope (default: %(default)s)"
    parser.add_argument("--minutes", type=whole_number(1, 1440), default=MINUTES, metavar="N", help=purpose)
    options = parser.read(words)
    if not options.gradescope and (flag := parser.changed(options, choices.TERMS | {"minutes": "--minutes"})):
        parser.error(f"{flag} goes with --gradescope. The students' copy has every lesson, and no seed or limits.")
    return options


def execute(options: Namespace) -> int:
    course = choices.chosen_course(options.course)
    path = Path(options.output or f"{course.id}-{'gradescope.zip' if options.gradescope else 'students'}")
    if any(path.resolve().is_relative_to(lesson.folder.resolve()) for lesson in course.lessons):
        raise Refusal(Problem(Kind.CANNOT_WRITE, f"{path} is inside a lesson.", "Choose another place with --output."))
    if options.gradescope:
        check_destinations({"--output": path}, {}, overwrite=True)
        lessons = [lesson.id for lesson in choices.chosen_lessons(course, options.lessons)]
        seed, limits = choices.chosen_seed(course, options), choices.chosen_limits(options)
        assignment = Assignment(lessons, seed, limits, minutes=options.minutes)
        write_bundle(course, assignment, path)
        tell(f"Wrote {path}. Upload it as the autograder, and keep it from students: it has the hidden cases.")
    else:
        count = export_course(course, path)
        tell(f"Wrote {count} files of {course.title} to {path}.", f"Students run: gputui learn --course {path.name}")
    return 0
