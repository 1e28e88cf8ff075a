"""`gputui [FILE]`, whose help is also the overview of the commands."""

import os
from argparse import Namespace
from collections.abc import Sequence

from gputui.cli.commands import COMMANDS, commands_under, read_command
from gputui.cli.options import add_machine_options
from gputui.cli.parser import Parser

EXAMPLES = {
    "gputui": "Open a sample, ready to run with F5",
    "gputui learn": "Take the course",
    "gputui --device t4 add.cu -- 1000": "Edit a program; 1000 goes to it at each run",
    "gputui lab3/": "Edit a Make or CMake project, which F5 builds",
    "gputui prof add.cu": "Profile it with no screen",
}


def parse(parser: Parser, words: Sequence[str]) -> Namespace:
    parser.description = _overview()
    add_machine_options(parser)
    parser.add_argument(
        "file", nargs="?", metavar="FILE", help="a program, or a Make or CMake folder (default: a sample)"
    )
    end = words.index("--") if "--" in words else len(words)
    options, unknown = parser.read_known(words[:end])
    options.arguments = tuple(words[end + 1 :])
    commands, word = commands_under(""), options.file or ""
    if word in commands:
        parser.error(f"Options go after the command: gputui {word} [OPTIONS] {commands[word].operands}")
    if word.isalpha() and not os.path.exists(word):
        parser.reject("command or file", word, [*commands, "--help", "--version"])
    if unknown and not unknown[0].startswith("-"):
        parser.error("The workbench opens one file. Its arguments go after --, as in: gputui FILE -- 1024")
    if unknown:
        parser.reject_option(unknown[0])
    return options


def execute(options: Namespace) -> int:
    from gputui.cli.jobs import settings_for
    from gputui.cli.terminal import prepare_screen
    from gputui.tui.editor.samples import open_sample
    from gputui.worker.program import open_to_edit
    from gputui.worker.project import enter_project

    project, start = None, os.getcwd()
    if options.file and os.path.isdir(options.file):
        options.device = os.path.abspath(options.device) if os.path.isfile(options.device) else options.device
        project, source = enter_project(options.file)
    else:
        source = open_sample() if options.file is None else open_to_edit(options.file)
    settings = settings_for(source.path, options)
    prepare_screen("The workbench", "gputui prof FILE for plain output. gputui --help has more")
    from gputui.tui.app import Workbench

    app = Workbench(source, settings, options.arguments, project)
    app.run()
    if app.failure:
        raise app.failure
    if app.wants_course:
        os.chdir(start)
        learn, its_options = read_command(["learn"])
        return learn(its_options)
    return app.return_code or 0


def _overview() -> str:
    lines = ["Learn and profile CUDA in the terminal, with no GPU.", "", "commands, each with its own --help:"]
    for name, command in ({"": COMMANDS[""]} | commands_under("")).items():
        lines.append(f"  gputui {f'{name} {command.operands}'.strip():<19}{command.purpose}")
    return "\n".join(lines)
