"""Finds and runs `zig`, the one executable that holds clang, the linkers and every platform's C and C++ headers."""

import functools
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from threading import Thread
from typing import IO, NamedTuple

from gputui import folders
from gputui.languages.cuda_c.toolchain.failures import broken
from gputui.limits import available_cores
from gputui.problem import Refusal, missing_extra

Command = Sequence[str | Path]
TICK_SECONDS = 0.5
LOG_BYTES = 8 << 20
Tick = Callable[[list[int]], None]
"""Called now and then with the ids of the processes that still run. If it raises, they are ended."""


class CommandResult(NamedTuple):
    failed: bool
    text: str


@functools.cache
def executable() -> Path:
    package = find_spec("ziglang")
    if package is None or package.origin is None:
        raise Refusal(missing_extra("CUDA C needs a compiler", "cuda-c"))
    return Path(package.origin).with_name("zig.exe" if sys.platform == "win32" else "zig")


def identity() -> tuple[str, int]:
    """Changes when another release is installed, and costs no process."""
    return str(executable()), executable().stat().st_size


def libraries_folder() -> Path:
    """Where zig keeps the system libraries that it builds on first use. It guards that against interruption itself."""
    return folders.cache() / "zig"


def run(*commands: Command, scratch: Path, tick: Tick = lambda running: None, **variables: str) -> list[CommandResult]:
    """Runs a few at a time. None outlives this call, and none reads the program's stdin."""
    width = max(2, available_cores())
    batches = (commands[start : start + width] for start in range(0, len(commands), width))
    return [outcome for batch in batches for outcome in _side_by_side(batch, scratch, tick, variables)]


def _side_by_side(
    commands: Sequence[Command], scratch: Path, tick: Tick, variables: dict[str, str]
) -> list[CommandResult]:
    caches = {"ZIG_GLOBAL_CACHE_DIR": str(libraries_folder()), "ZIG_LOCAL_CACHE_DIR": str(scratch / "zig")}
    environment = {name: value for name, value in os.environ.items() if not _steers_compilers(name)}
    with ExitStack() as stack:
        started = []
        for command in commands:
            log = stack.enter_context(tempfile.TemporaryFile(dir=scratch))
            process = subprocess.Popen(
                [executable(), *command],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=environment | caches | variables,
            )
            stack.callback(process.wait)  # Windows cannot delete the scratch folder until it has gone.
            stack.callback(process.kill)
            started.append((process, log))
        for process, _ in started:
            (waiter := Thread(target=process.wait, daemon=True)).start()  # `wait(timeout)` polls, and wakes late.
            waiter.join(TICK_SECONDS)
            while waiter.is_alive():
                tick([each.pid for each, _ in started if each.returncode is None])
                waiter.join(TICK_SECONDS)
        return [CommandResult(bool(process.returncode), _text_of(log)) for process, log in started]


def run_ours(*commands: Command, scratch: Path, **variables: str) -> list[CommandResult]:
    """For steps in which the user's code has no part."""
    outcomes = run(*commands, scratch=scratch, tick=lambda running: None, **variables)
    if failures := [text for failed, text in outcomes if failed]:
        raise Refusal(broken(failures[0]))
    return outcomes


def _text_of(log: IO[bytes]) -> str:
    log.seek(0)
    return log.read(LOG_BYTES).decode(errors="replace")


def _steers_compilers(variable: str) -> bool:
    """A toolkit's own headers, found through CPATH, would clash with ours."""
    return variable.startswith("ZIG_") or variable.endswith("_INCLUDE_PATH") or variable in ("CPATH", "LIBRARY_PATH")
