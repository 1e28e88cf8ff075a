"""`gputui course`, which only leads to the teacher's commands beside it."""

from collections.abc import Sequence
from typing import NoReturn

from gputui.cli.commands import commands_under
from gputui.cli.parser import Parser

EXAMPLES = {
    "gputui course new gpu101": "A course with one example lesson",
    "gputui course check gpu101": "Prove that its lessons work",
    "gputui course export gpu101": "Write gpu101-students/, to hand out",
    "gputui course grade --course gpu101 class": "Write grades/grades.csv and grades/feedback/",
}


def parse(parser: Parser, words: Sequence[str]) -> NoReturn:
    actions = commands_under("course")
    rows = (f"  {name:8}{action.purpose}" for name, action in actions.items())
    parser.usage = "%(prog)s ACTION [OPTIONS] ..."
    parser.description = "\n".join([f"{parser.description}\n", "actions, each with its own --help:", *rows])
    if words and not words[0].startswith("-"):
        parser.reject("action", words[0], list(actions))
    parser.parse_known_args(words[:1])  # Answers --help.
    parser.error(f"Name an action first: {', '.join(actions)}.")
