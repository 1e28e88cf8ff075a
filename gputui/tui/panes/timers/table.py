"""Every kernel and kind of copy by every timing method, as a table to choose from."""

from itertools import accumulate

from textual import events
from textual.content import Content
from textual.message import Message

from gputui.reports.timing import METHODS
from gputui.reports.units import format_time
from gputui.tui.drawing import ACCENT, MUTED, Drawing, abridged, fitted
from gputui.tui.panes.timers.diagram import TimedWork

MOST_ROWS = 12
NARROWEST_NAME = 15
CELLS = [max(9, *map(len, method.heading)) + 1 for method in METHODS]


class MethodsTable(Drawing):
    """A row for each kernel and each kind of copy. A long table shows the page that holds the chosen row."""

    class Chosen(Message):
        def __init__(self, index: int) -> None:
            super().__init__()
            self.index = index

    def __init__(self) -> None:
        super().__init__()
        self.subjects: list[TimedWork] = []
        self.chosen = 0

    @property
    def _first(self) -> int:
        return self.chosen - self.chosen % MOST_ROWS

    def draw(self, width: int) -> list[Content]:
        if not self.subjects:
            return []
        cells = CELLS[: max(1, sum(used <= width - NARROWEST_NAME for used in accumulate(CELLS)))]
        room = width - sum(cells)
        lines = []
        for index, title in enumerate(("Timing methods,", "average per call")):
            headings = "".join(map(str.rjust, (method.heading[index] for method in METHODS), cells))
            lines.append(Content.assemble((fitted(title, room), "bold"), (headings, MUTED)))
        for index, subject in enumerate(self.subjects[self._first : self._first + MOST_ROWS], self._first):
            name = abridged(subject.timing.name)
            figures = "".join(map(str.rjust, map(format_time, subject.timing.times), cells))
            mark, style = ("▶ ", f"bold {ACCENT}") if index == self.chosen else ("  ", "")
            lines.append(Content.styled(fitted(mark + name, room) + figures, style))
        return lines

    def on_click(self, event: events.Click) -> None:
        if event.y >= 2:
            self.post_message(self.Chosen(self._first + event.y - 2))
