"""`gputui diff`."""

from argparse import REMAINDER, Namespace
from collections.abc import Sequence

from gputui.cli.jobs import job_for
from gputui.cli.options import add_run_options
from gputui.cli.parser import Parser
from gputui.cli.runs import run_aside
from gputui.cli.streams import print_lines
from gputui.cli.terminal import Terminal
from gputui.kinds import Kind
from gputui.problem import Problem
from gputui.profile.profile import Profile
from gputui.profile.saved import read_profile
from gputui.reports.comparison import diff_lines
from gputui.reports.table import Style
from gputui.status import FAILED
from gputui.worker.languages import LANGUAGES, OTHER_FILES, suffix_of
from gputui.worker.messages import Job

EXAMPLES = {
    "gputui diff naive.cu tiled.cu": "See what a change bought",
    "gputui prof -o before.json add.cu": "Save a profile before you edit",
    "gputui diff before.json add.cu": "Compare with it afterwards",
}


def parse(parser: Parser, words: Sequence[str]) -> Namespace:
    add_run_options(parser, profiled=True)
    parser.add_argument("--csv", action="store_true", help="print CSV")
    purpose = "programs, which both get ARGS, or profiles"
    parser.add_argument("sides", nargs=REMAINDER, metavar="A B [ARGS]", help=purpose)
    options = parser.read(words)
    if len(options.sides) < 2:
        parser.error("Name two programs or saved profiles: gputui diff A B")
    options.sides, options.arguments = options.sides[:2], options.sides[2:]
    if misplaced := [word for word in (*options.sides, *options.arguments[:1]) if word in options.flags]:
        parser.error(f"Options go before the files: gputui diff {misplaced[0]} A B")
    return options


def execute(options: Namespace) -> int:
    sides = [_open(path, options) for path in options.sides]  # Both are checked before either runs.
    profiles = []
    for side in sides:
        if isinstance(side, Profile):
            profiles.append(side)
            continue
        finished = run_aside(side)
        if finished.stopped:
            return finished.status
        if finished.status or finished.profile is None:
            message = f"{side.source.path} ended with status {finished.status}, so there is nothing to compare."
            Terminal().show_problem(Problem(Kind.FAILED_RUN, message, "Make it run with gputui run first."))
            return finished.status or FAILED
        profiles.append(finished.profile)
    print_lines(diff_lines(profiles[0], profiles[1], Style(options.csv)))
    return 0


def _open(path: str, options: Namespace) -> Job | Profile:
    suffix = suffix_of(path)
    is_program = suffix in LANGUAGES | OTHER_FILES if suffix else not _begins_like_json(path)
    return job_for(path, options) if is_program else read_profile(path)


def _begins_like_json(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return file.read(1) == b"{"
    except OSError:
        return False
