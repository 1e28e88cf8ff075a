"""`gputui check`."""

from argparse import Namespace
from collections.abc import Sequence

from gputui.cli.options import add_program, add_run_options, take_program
from gputui.cli.parser import Parser
from gputui.worker.process import worker_for

EXAMPLES = {
    "gputui check add.cu": "The status is 1 if an error is found",
    "gputui check --json findings.json add.py 1000": "Save the findings too; 1000 goes to the program",
}


def parse(parser: Parser, words: Sequence[str]) -> Namespace:
    add_run_options(parser, profiled=False)
    parser.add_argument("--json", metavar="FILE", help="save the findings as well as printing them")
    add_program(parser)
    return take_program(parser, parser.read(words))


def execute(options: Namespace) -> int:
    with worker_for(options.file) as worker:
        from gputui.cli.commands.check.verdict import check_program

        return check_program(worker, options)
