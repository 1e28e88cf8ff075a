"""`gputui course new`."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from gputui.cli.parser import Parser
from gputui.cli.terminal import tell
from gputui.course.authoring.scaffold import new_course

EXAMPLES = {"gputui course new gpu101": "Make gpu101/, with course.toml and the lesson scale"}


def parse(parser: Parser, words: Sequence[str]) -> Namespace:
    parser.add_argument("folder", metavar="DIR", help="a new or empty folder")
    return parser.read(words)


def execute(options: Namespace) -> int:
    new_course(Path(options.folder))
    tell(f"Made {options.folder}, with the example lesson scale.", f"Next: gputui course check {options.folder}")
    return 0
