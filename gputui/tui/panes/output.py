"""The output pane: what the program printed, as plain text."""

from typing import ClassVar

from rich.cells import cell_len, chop_cells
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Input, Log

from gputui.files.text import printable
from gputui.worker.feeding import Feed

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

A program that reads its input gets a line to type in: **Enter** sends it, and **ctrl+z** ends the input. To give it a
file instead, choose *Arguments and input* (**alt+a**, or **ctrl+p**).
"""
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+z", "end_input", "End input")]
    DEFAULT_CSS = "OutputPane > Input { dock: bottom; display: none; background: $panel; }"

    def __init__(self) -> None:
        super().__init__()
        self._log = Transcript(max_lines=KEPT_LINES)
        self._field = Input(
            placeholder="Type the program's input. Enter sends a line, and ctrl+z ends it.", compact=True
        )
        self._feed: Feed | None = None
        self._column, self._line = 0, ""
        self.last_line = ""
        """The start of the last that is not blank."""

    def compose(self) -> ComposeResult:
        yield from (self._field, self._log)

    def offer_input(self, feed: Feed | None) -> None:
        """None takes the line away."""
        self._feed, self._field.display, self._field.value = feed, feed is not None, ""
        self.refresh_bindings()

    @property
    def is_typed_in(self) -> bool:
        return self._field.has_focus

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "end_input" or self._feed is not None

    def on_input_submitted(self, submitted: Input.Submitted) -> None:
        submitted.stop()
        if self._feed:
            self.write(line := f"{submitted.value}\n")
            self._feed.type(line)
            self._field.value = ""

    def action_end_input(self) -> None:
        if self._feed:
            self._feed.end()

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
