"""The commands. Each is a row here, and a module with `EXAMPLES`, `parse(parser, words)` and `execute(options)`.

`execute` returns the exit status or raises a `Refusal`. Only the module that is asked for is imported. Those of `run`,
`prof` and `check` import little more until their worker has started, so that the two processes load side by side.
"""

import importlib
from argparse import Namespace
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gputui.cli.parser import Parser


class Command(NamedTuple):
    operands: str
    purpose: str


COMMANDS = {
    "": Command("[FILE]", "Edit, run and profile in the workbench."),
    "run": Command("FILE [ARGS]", "Run a .cu or .py program, as if with a GPU."),
    "prof": Command("FILE [ARGS]", "Run a program, and profile it as nvprof would."),
    "check": Command("FILE [ARGS]", "Run a program, and find races and memory errors."),
    "diff": Command("A B [ARGS]", "Compare two programs or saved profiles."),
    "shell": Command("[COMMAND [ARGS]]", "Open a shell that has nvcc, ncu and their kin."),
    "devices": Command("[NAME]", "List the GPUs to model, or describe one."),
    "calibrate": Command("", "Measure this computer's GPU for a device file."),
    "learn": Command("[LESSON]", "Take a course, lesson by lesson."),
    "help": Command("[TOPIC]", "List the manual's pages, or read one."),
    "course": Command("ACTION", "Write, check, hand out and grade a course."),
    "course new": Command("DIR", "Start a course, with one example lesson."),
    "course check": Command("[DIR] [LESSON...]", "Prove that starters fail, and that solutions pass."),
    "course export": Command("[DIR]", "Write the students' copy, or a Gradescope autograder."),
    "course grade": Command("SUBMISSIONS", "Grade a folder with a folder or a zip for each student."),
}


def read_command(words: Sequence[str]) -> tuple[Callable[[Namespace], int], Namespace]:
    """What to call, and with what. Help and a bad command line raise `SystemExit`."""
    path = max((path for path in map(str.split, COMMANDS) if list(words[: len(path)]) == path), key=len)
    command = COMMANDS[" ".join(path)]
    module = importlib.import_module(".".join([__name__, *(path or ["workbench"])]))
    usage = f"[OPTIONS] {command.operands}".strip()
    parser = Parser(" ".join(["gputui", *path]), usage, command.purpose, module.EXAMPLES)
    options = module.parse(parser, words[len(path) :])
    return module.execute, options


def commands_under(parent: str) -> dict[str, Command]:
    """By their last word."""
    names = {name: name.rpartition(" ") for name in COMMANDS if name}
    return {word: COMMANDS[name] for name, (above, _, word) in names.items() if above == parent}
