"""The output pane: what the program printed, as plain text."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Log

from gputui.files.text import printable

KEPT_LINES = 2000
LONGEST_LINE = 2000
"""A longer line is broken, or a program that never ends its line would grow the pane without limit."""


class Transcript(Log):
    """Keeps its last line in view."""

    def add(self, text: str) -> None:
        self.write(text, scroll_end=False)
        # `Log` goes on counting the lines that it has just dropped, and would scroll past its end.
        self.virtual_size = self.virtual_size.with_height(self.line_count)
        self._follow()

    def on_resize(self) -> None:
        self._follow()

    def _follow(self) -> None:
        self.scroll_end(animate=False, x_axis=False, force=True)  # The scrollbar may not be there yet.


class OutputPane(Vertical):
    LABEL = "Output"
    HELP = f"""\
What the program and its kernels print, as plain text. The last {KEPT_LINES:,} lines are kept; the arrow keys scroll.

The program cannot read the keyboard here: `input()` and `scanf` meet the end of the input at once. Give it arguments
(**alt+a**) instead, or run it with `gputui run`.
"""

    def __init__(self) -> None:
        super().__init__()
        self._log = Transcript(max_lines=KEPT_LINES)
        self._column = 0

    def compose(self) -> ComposeResult:
        yield self._log

    @property
    def last_line(self) -> str:
        return next((line for line in reversed(self._log.lines) if line.strip()), "")

    def clear(self) -> None:
        self._log.clear()
        self._column = 0

    def write(self, text: str) -> None:
        lines = printable(text.replace("\r\n", "\n").replace("\r", "\n")).split("\n")[-KEPT_LINES:]
        if self._column > LONGEST_LINE:
            lines.insert(0, "")
        self._column = len(lines[-1]) + (self._column if len(lines) == 1 else 0)
        pieces = (line[at : at + LONGEST_LINE] for line in lines for at in range(0, len(line) or 1, LONGEST_LINE))
        self._log.add("\n".join(pieces))
