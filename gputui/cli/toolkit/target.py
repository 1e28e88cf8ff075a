"""What the profilers share: their command lines, and running the program that those name."""

import argparse
import os
import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from gputui.cli.destinations import check_destinations
from gputui.cli.parser import Parser
from gputui.cli.runs import run_openly
from gputui.cli.streams import print_lines
from gputui.device.catalog import default_device, load_device
from gputui.files.atomic import write_atomically
from gputui.limits import default_gpus
from gputui.problem import Problem
from gputui.worker.messages import Finished, Job, Settings
from gputui.worker.process import worker_for
from gputui.worker.program import open_program

INTERPRETER = re.compile(r"python[\d.]*(\.exe)?")


def banner(name: str) -> str:
    return (
        f"This is gputui's {name}. Its figures are modelled for the {load_device(default_device()).name}, not measured."
    )


def tool_parser(name: str, purpose: str, ignored: str, ignored_switches: str = "") -> Parser:
    """The flags in `ignored` take a value. Neither they nor the switches change anything here."""
    parser = Parser(name, "[OPTIONS] PROGRAM [ARGS]", f"{purpose} {banner(name)}", {f"{name} ./app": purpose})
    for flags, action in ((ignored, "store"), (ignored_switches, "store_true")):
        if flags:
            parser.add_argument(*flags.split(), dest=f"ignored_by_{action}", action=action, help=argparse.SUPPRESS)
    parser.add_argument("program", nargs=argparse.REMAINDER, metavar="PROGRAM [ARGS]")
    return parser


def program_in(words: Sequence[str]) -> list[str]:
    """`python add.py` names add.py, and a bare name may be on the PATH."""
    command = list(words[1:] if words[:1] == ["--"] else words)
    if command and INTERPRETER.fullmatch(os.path.basename(command[0])):
        command = command[1:]
        while command[:1] in (["-u"], ["-O"], ["-B"]):
            command = command[1:]
    if command and not os.path.exists(command[0]):
        command[0] = shutil.which(command[0]) or command[0]
    return command


def command_of(parser: Parser, options: argparse.Namespace) -> list[str]:
    if not (command := program_in(options.program)):
        parser.error(f"Name the program to run: {parser.prog} ./app")
    return command


def run_target(command: Sequence[str], held: list[Problem] | None = None, **settings: Any) -> Finished:
    path, *arguments = command
    with worker_for(path) as worker:
        machine = Settings(device=load_device(default_device()), gpus=default_gpus(), **settings)
        job = Job(open_program(path), machine, tuple(arguments))
        return run_openly(worker, job, [], held)


def report_path(name: str, suffix: str, program: str, overwrite: bool) -> Path:
    path = Path(name if name.endswith(suffix) else name + suffix)
    check_destinations({"-o": path}, {program: "the program"}, overwrite)
    return path


class Log:
    """Stdout, or the file of `--log-file`."""

    def __init__(self, name: str | None, program: str) -> None:
        self._path = None if name in (None, "stdout") else Path(str(name))
        self._lines: list[str] = []
        if self._path:
            check_destinations({"--log-file": self._path}, {program: "the program"}, overwrite=True)

    def say(self, lines: Iterable[str]) -> None:
        if self._path:
            self._lines += lines
            write_atomically(self._path, (f"{line}\n".encode() for line in self._lines))
        else:
            print_lines(lines)
