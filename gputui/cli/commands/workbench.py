"""`gputui [FILE]`, whose help is also the overview of the commands."""

import gc
import sys
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from gputui.cli.commands import COMMANDS, WORKBENCH
from gputui.cli.options import add_machine_options
from gputui.cli.parser import Parser

EXAMPLES = """\
examples:
  gputui                                   open a sample, ready to run with F5
  gputui prof --sync block add.py 1000     see what a sleeping host does to clock(); 1000 goes to add.py
  gputui prof --print-source add.py        see what each line costs
  gputui diff naive.cu tiled.cu            see what a change bought
  gputui run -D N=64 --with io.cpp add.cu  compile with a macro and a further host file"""


class Version(Action):
    """Looks the version up only when asked, which saves every other start the time."""

    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"gputui {version('gputui')}")
        parser.exit()


def parse(parser: Parser, words: Sequence[str]) -> Namespace:
    parser.description, parser.epilog = _overview(), EXAMPLES
    add_machine_options(parser)
    parser.add_argument("file", nargs="?", metavar="FILE", help="the program to open (default: a sample)")
    parser.add_argument("--version", action=Version, nargs=0, help="show the version and exit")
    end = words.index("--") if "--" in words else len(words)
    options, unknown = parser.parse_known_args(words[:end])
    options.arguments = tuple(words[end + 1 :])
    if options.file in COMMANDS:
        parser.error(f"Options go after the command: gputui {options.file} {COMMANDS[options.file].usage}")
    if unknown and options.file and options.file.isalpha():
        parser.reject("command", options.file, list(COMMANDS))
    if unknown and not unknown[0].startswith("-"):
        parser.error("The workbench opens one file. Its arguments go after --, as in: gputui FILE -- 1024")
    if unknown:
        parser.reject_option(unknown[0])
    return options


def execute(options: Namespace) -> int:
    from gputui.cli.settings import settings_for
    from gputui.problem import Problem, Refusal
    from gputui.tui.editor.samples import open_sample
    from gputui.worker.program import open_program

    source = open_sample() if options.file is None else open_program(options.file)
    settings = settings_for(source.path, options)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        advice = "Start it in one, or use gputui prof FILE for plain output."
        raise Refusal(Problem("no-terminal", "The workbench needs a terminal.", advice))

    gc.set_threshold(50_000)  # Starting up and taking in a profile make many objects, and little garbage.
    from gputui.tui.app import Workbench

    app = Workbench(source, settings, options.arguments)
    app.run()
    return app.return_code or 0


def _overview() -> str:
    lines = ["Learn and profile CUDA in the terminal, with no GPU.", "", "commands, each with its own --help:"]
    for name, command in ({"": WORKBENCH} | COMMANDS).items():
        form = " ".join(filter(None, (name, command.usage.removeprefix("[OPTIONS] "))))
        lines.append(f"  gputui {form:<18}{command.purpose}")
    return "\n".join(lines)
