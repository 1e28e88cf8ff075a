"""What the commands say to a person. While a program runs it all goes to stderr: stdout is the program's alone."""

import gc
import os
import sys

from gputui.cli.streams import STDERR, print_lines
from gputui.files.source import Source
from gputui.files.text import printable
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal
from gputui.worker.messages import Progress
from gputui.worker.progress import describe_progress, worth_sampling

BAR_WIDTH = 16


class Terminal:
    def __init__(self) -> None:
        self._interactive = sys.stderr.isatty()
        self._bar_length = 0
        self._announced = ""

    def say(self, *lines: str) -> None:
        self._begin_line()
        STDERR.write("".join(f"{line}\n" for line in lines))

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
            if progress.launch and progress.blocks == 1 and progress.seconds < 1:
                line = line.rjust(room) + "\r"  # The program may print between two launches, so this keeps aside.
            STDERR.write(f"\r{line.ljust(min(self._bar_length, room))}")
            self._bar_length = min(len(line), room)
        elif not progress.launch and progress.kernel != self._announced:
            self._announced = progress.kernel
            self.say(f"gputui: {progress.kernel}...")

    def clear_progress(self) -> None:
        if self._bar_length:
            STDERR.write(f"\r{' ' * self._bar_length}\r")
            self._bar_length = 0

    def _begin_line(self) -> None:
        """The program shares the terminal, and may have left a line unfinished.

        A row of spaces wraps to the next line unless it starts in the first column, so we need not know which.
        """
        self.clear_progress()
        if self._interactive and os.environ.get("TERM") != "dumb" and (columns := _columns()):
            STDERR.write(f"{' ' * columns}\r")


def tell(*lines: str) -> None:
    """To stdout, for a result that holds users' own text."""
    print_lines(map(printable, lines))


def prepare_screen(screen: str, instead: str) -> None:
    """Before a full-screen app opens. `instead` is what to do where it cannot."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal(Problem(Kind.NO_TERMINAL, f"{screen} needs a terminal.", f"Start it in one, or use {instead}."))
    gc.set_threshold(50_000)  # Starting up and taking in a profile make many objects, and little garbage.


def _columns() -> int:
    try:
        return os.get_terminal_size(sys.stderr.fileno()).columns
    except OSError:  # The terminal has gone, or it is Windows' NUL, which passes for one.
        return 0
