"""`gputui shell`."""

import argparse
import os
import shutil
import signal
import subprocess
import sys
from argparse import Namespace
from collections.abc import Sequence

from gputui.cli.options import add_gpus_option
from gputui.cli.parser import Parser
from gputui.cli.terminal import Terminal
from gputui.cli.toolkit.home import environment_for, interactive_shell
from gputui.device.catalog import default_device, load_device
from gputui.kinds import Kind
from gputui.problem import Problem

NOT_FOUND = 127
EXAMPLES = {
    "gputui shell": "Then type what a course's README says: nvcc, make, cmake, ncu, nvprof",
    "gputui shell --device t4 make run": "One command, on another GPU",
}


def parse(parser: Parser, words: Sequence[str]) -> Namespace:
    purpose = "the GPU to model (default: %(default)s)"
    parser.add_argument("--device", default=default_device(), metavar="NAME", help=purpose)
    add_gpus_option(parser)
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="COMMAND [ARGS]", help="default: your own shell")
    return parser.read(words)


def execute(options: Namespace) -> int:
    device, environment = load_device(options.device), environment_for(options.device, options.gpus)
    command = options.command[1:] if options.command[:1] == ["--"] else options.command
    if not command:
        Terminal().say(f"nvcc, ncu and their kin are now gputui's, for a modelled {device.name}. Type exit to leave.")
        command = interactive_shell(environment)
    if not (program := shutil.which(command[0], path=environment["PATH"])):
        advice = "Install it, or check its name. A script that may not be executed is run by: sh FILE"
        Terminal().show_problem(Problem(Kind.MISSING_FILE, f"There is no command {command[0]}.", advice))
        return NOT_FOUND
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, lambda *_: None)
        return subprocess.call([program, *command[1:]], env=environment)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that.
    return os.execve(program, command, environment)
