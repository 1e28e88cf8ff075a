"""A notebook's `python`, which gives a script our GPU. Anything else goes to Python itself."""

import os
import subprocess
import sys

from gputui.cli.commands import read_command
from gputui.cli.toolkit.target import program_in


def execute(name: str, words: list[str]) -> int:
    command = program_in(["python", *words])
    if not (command and command[0].lower().endswith(".py") and os.path.isfile(command[0])):
        return subprocess.call([sys.executable, *words])
    run, options = read_command(["run", "--", *command])
    options.flags = []
    return run(options)
