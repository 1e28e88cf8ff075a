"""Checks the files that a command will write before it begins, so that a long run does not end with nowhere to go."""

import os
from argparse import Namespace
from pathlib import Path

from gputui.files.atomic import check_writable
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

SOURCE_SUFFIXES = {".py", ".pyw", ".ipynb", ".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp"}


def inputs_of(options: Namespace) -> dict[str, str]:
    """What each file that a run reads is to the user."""
    device = {options.device: "the device file"} if os.path.isfile(options.device) else {}
    return device | dict.fromkeys((options.file, *options.further_files), "the program")


def check_destinations(paths: dict[str, Path], inputs: dict[str, str], overwrite: bool) -> None:
    """`paths` go by their flags. None may replace an input or another, and that of `-o` no file unless `overwrite`."""
    taken = {os.path.realpath(path): what for path, what in inputs.items()}
    for flag, path in paths.items():
        check_writable(path)
        if (real := os.path.realpath(path)) in taken and (path.is_file() or not path.exists()):
            raise Refusal(Problem(Kind.CANNOT_WRITE, f"{flag} would overwrite {taken[real]}.", "Give it another name."))
        if path.suffix.lower() in SOURCE_SUFFIXES:
            message = f"{flag} takes the name of a file to write, and {path} is a program's."
            raise Refusal(Problem(Kind.CANNOT_WRITE, message, f"Put a name of its own after {flag}."))
        taken[real] = f"the file of {flag}"
        if flag == "-o" and path.is_file() and not overwrite:
            raise Refusal(Problem(Kind.CANNOT_WRITE, f"{path} already exists.", "Add -f to overwrite it."))
