"""The options that several commands share."""

import argparse
import os
import re
from collections.abc import Callable

from gputui import limits
from gputui.cli.parser import Parser

MAX_TIMEOUT_SECONDS = 1_000_000
NEED_A_MODEL = {"device": "--device", "gpus": "--gpus", "sync": "--sync", "sample": "--sample"}


def add_machine_options(parser: Parser) -> None:
    """What a program runs on, and how it is built. `settings_for` reads them."""
    parser.takes_nvcc_flags = True
    add = parser.add_argument
    add(
        "--device",
        default=os.environ.get("GPUTUI_DEVICE") or "h100",
        metavar="NAME",
        help="the GPU to model (default: %(default)s); see gputui devices",
    )
    add_gpus_option(parser)
    add(
        "--sync",
        choices=("spin", "block"),
        default="spin",
        help="whether the host spins or sleeps while it waits for the GPU (default: %(default)s)",
    )
    purpose = "cap each thread's registers"
    add("--maxrregcount", "-maxrregcount", type=whole_number(16, 255), default=0, metavar="N", help=purpose)
    add("-G", "--device-debug", action="store_true", help="leave kernels unoptimised, as nvcc -G does")
    add = parser.add_argument_group("for CUDA C; each may be repeated").add_argument
    for flag, destination, check, metavar, purpose in (
        ("-D", "defines", _define, "NAME[=VALUE]", "define a macro"),
        ("-I", "include_folders", _folder, "DIR", "look for headers here too"),
        ("--with", "further_files", str, "FILE", "compile and link this .cu, .c or .cpp file too"),
    ):
        add(flag, dest=destination, type=check, metavar=metavar, help=purpose, action="append", default=[])


def add_gpus_option(parser: Parser) -> None:
    count, purpose = whole_number(1, limits.GPUS), "how many of them the computer has (default: %(default)s)"
    parser.add_argument("--gpus", type=count, default=limits.default_gpus(), metavar="N", help=purpose)


def add_run_options(parser: Parser, profiled: bool) -> None:
    """For a command that runs a program to its end. `job_for` reads them."""
    add_machine_options(parser)
    parser.set_defaults(record=profiled, sample=False, profile_from_start="on", gpu=False, time_alone=False)
    parser.add_argument("--timeout", type=_seconds, metavar="SECONDS", help="stop the program after this real time")
    parser.add_argument("--keep-going", action="store_true", help="in a notebook, go on after a cell that fails")
    if profiled:
        purpose = "run only some blocks of large launches: figures are estimates, and results are invalid"
        parser.add_argument("--sample", action="store_true", help=purpose)
        purpose = "off: record nothing until cudaProfilerStart"
        parser.add_argument("--profile-from-start", choices=("on", "off"), default="on", help=purpose)


def add_gpu_option(parser: Parser) -> None:
    parser.add_argument("--gpu", action="store_true", help="run on this computer's NVIDIA GPU, and not on a model")


def refuse_with_gpu(parser: Parser, flag: str | None) -> None:
    """What only a model can do is refused, so that nothing is dropped or modelled without a word."""
    if flag:
        parser.error(f"{flag} needs a modelled device, and --gpu measures times alone. Leave one of them out.")


def add_program(parser: Parser) -> None:
    parser.add_argument("program", nargs=argparse.REMAINDER, metavar="FILE [ARGS]", help="the program to run")


def take_program(parser: Parser, options: argparse.Namespace) -> argparse.Namespace:
    """Splits what `add_program` gathered into `file` and `arguments`."""
    program = options.program[1:] if options.program[:1] == ["--"] else options.program
    if not program:
        parser.error(f"Name the program to run: {parser.prog} FILE")
    options.file, *options.arguments = program
    return options


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def convert(word: str) -> int:
        if not word.isdecimal() or len(word) > 20 or not least <= int(word) <= most:
            raise argparse.ArgumentTypeError(f"{word!r} is not a whole number from {least:,} to {most:,}.")
        return int(word)

    return convert


def _define(word: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*(\([\w\s,.]*\))?(=.*)?", word):
        raise argparse.ArgumentTypeError(f"{word!r} is not NAME or NAME=VALUE.")
    return word


def _folder(word: str) -> str:
    if os.path.isfile(word):  # As with any compiler, one that does not exist is no error.
        raise argparse.ArgumentTypeError(f"{word} is a file. Give the folder that holds the headers.")
    return word


def _seconds(word: str) -> float:
    try:
        if 0 < (seconds := float(word)) <= MAX_TIMEOUT_SECONDS:
            return seconds
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{word!r} is not a number of seconds above 0 and up to {MAX_TIMEOUT_SECONDS:,}.")
