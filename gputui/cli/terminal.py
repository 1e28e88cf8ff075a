"""What the commands say. While a program runs it all goes to stderr: stdout is the program's alone."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress

from gputui.files.source import Source
from gputui.problem import Problem
from gputui.worker.messages import Progress
from gputui.worker.pace import describe_progress, worth_sampling

BAD_INPUT = 2
BAR_WIDTH = 16


class Terminal:
    def __init__(self) -> None:
        self._interactive = sys.stderr is not None and sys.stderr.isatty()
        self._bar_length = 0
        self._announced = ""

    def say(self, *lines: str) -> None:
        self._begin_line()
        _write("".join(f"{line}\n" for line in lines))

    def show_problem(self, problem: Problem, program: Source | None = None) -> None:
        from gputui.reports.diagnostic import diagnostic  # Rich is loaded only when there is something to show.

        text = diagnostic(problem, program)
        if self._interactive:
            from rich.console import Console

            self._begin_line()
            Console(stderr=True, soft_wrap=True).print(text)
        else:
            self.say(text.plain)

    def show_progress(self, progress: Progress, sampling: bool) -> None:
        if progress.done >= progress.blocks:
            self.clear_progress()
        elif self._interactive:
            if not self._bar_length:
                self._begin_line()
            hint = " (prof --sample is quicker)" if worth_sampling(progress) and not sampling else ""
            room = (_columns() or 80) - 1
            line = (describe_progress(progress, BAR_WIDTH) + hint)[-room:]  # A long name gives way first.
            _write(f"\r{line.ljust(min(self._bar_length, room))}")
            self._bar_length = len(line)
        elif not progress.launch and progress.kernel != self._announced:
            self._announced = progress.kernel
            self.say(f"gputui: {progress.kernel}...")

    def clear_progress(self) -> None:
        if self._bar_length:
            _write(f"\r{' ' * self._bar_length}\r")
            self._bar_length = 0

    def _begin_line(self) -> None:
        """The program shares the terminal, and may have left a line unfinished.

        A row of spaces wraps to the next line unless it starts in the first column, so we need not know which.
        """
        self.clear_progress()
        if self._interactive and os.environ.get("TERM") != "dumb" and (columns := _columns()):
            _write(f"{' ' * columns}\r")


def print_lines(lines: Iterable[str]) -> None:
    """To stdout, for a command whose result is text."""
    try:
        text = "".join(f"{line}\n" for line in lines)
        print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), end="", flush=True)
    except BrokenPipeError:
        abandon_stdout()


def abandon_stdout() -> None:
    """Its reader has had enough, and Python's own flush at exit must not fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _columns() -> int:
    return os.get_terminal_size(sys.stderr.fileno()).columns


def _write(text: str) -> None:
    with suppress(AttributeError, OSError):  # Stderr may be closed, or a pipe whose reader has had enough.
        sys.stderr.write(text)
        sys.stderr.flush()
