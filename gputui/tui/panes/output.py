"""The output pane: what the program printed, as plain text."""

from rich.cells import cell_len, chop_cells
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Log

from gputui.files.text import printable

KEPT_LINES = 2000
FRAME_CELLS = 5
"""The columns that the border, the padding and the scrollbar take."""
NARROWEST = 20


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
    HELP = f"""\
What the program and its kernels print, as plain text. The last {KEPT_LINES:,} lines are kept; the arrow keys scroll.

The program cannot read the keyboard here: `input()` and `scanf` meet the end of the input at once. Give it arguments
(**alt+a**) instead, or run it with `gputui run`.
"""

    def __init__(self) -> None:
        super().__init__()
        self._log = Transcript(max_lines=KEPT_LINES)
        self._column, self._line = 0, ""
        self.last_line = ""
        """The start of the last that is not blank."""

    def compose(self) -> ComposeResult:
        yield self._log

    def clear(self) -> None:
        self._log.clear()
        self._column, self._line, self.last_line = 0, "", ""

    def write(self, text: str) -> None:
        """Wraps as a terminal does, at the width of the moment. The panes has one even while this pane is hidden."""
        width = max(NARROWEST, self.query_ancestor("PaneTabs", Widget).size.width - FRAME_CELLS)
        lines = printable(text.replace("\r\n", "\n").replace("\r", "\n")).split("\n")[-KEPT_LINES:]
        whole = [self._line + lines[0], *lines[1:]]
        self._line = whole[-1][:width]
        self.last_line = next((line[:width] for line in reversed(whole) if line.strip()), self.last_line)
        lines[0] = " " * self._column + lines[0]
        rows = [row for line in lines for row in chop_cells(line.expandtabs(), width) or [""]]
        rows[0], self._column = rows[0][self._column :], cell_len(rows[-1])
        self._log.add("\n".join(rows[-KEPT_LINES:]))
