"""One of nvprof's summary tables, with bars. A narrow pane gets fewer columns."""

from collections.abc import Callable
from typing import NamedTuple

from textual import events
from textual.content import Content
from textual.message import Message

from gputui.reports.summary import Total
from gputui.reports.units import format_share, format_time
from gputui.tui.drawing import COPY, MUTED, Drawing, abridged, bar, fitted

MOST_ROWS = 200
NAME = "Name"


class SortableColumn(NamedTuple):
    field: str
    write: Callable[[float], str]
    width: int
    needs: int
    """The narrowest table that has room for it."""


COLUMNS = {
    "Time(%)": SortableColumn("share", format_share, 9, 0),
    "Time": SortableColumn("ns", format_time, 9, 0),
    "Calls": SortableColumn("calls", str, 7, 48),
    "Avg": SortableColumn("average", format_time, 9, 64),
    "Min": SortableColumn("shortest", format_time, 9, 80),
    "Max": SortableColumn("longest", format_time, 9, 80),
}


class Order(NamedTuple):
    heading: str = "Time"
    flipped: bool = False

    @property
    def descending(self) -> bool:
        return (self.heading != NAME) != self.flipped


class TotalsTable(Drawing):
    class HeadingClicked(Message):
        def __init__(self, heading: str) -> None:
            super().__init__()
            self.heading = heading

    def __init__(self, title: str, style: str) -> None:
        super().__init__()
        self._title, self._style = title, style
        self.totals: list[Total] = []
        self._order = Order()

    def show(self, totals: list[Total], order: Order) -> None:
        field = "name" if order.heading == NAME else COLUMNS[order.heading].field
        self.totals = sorted(totals, key=lambda total: getattr(total, field), reverse=order.descending)
        self._order = order
        self.display = bool(totals)
        self.refresh(layout=True)

    def columns(self, width: int) -> dict[str, SortableColumn]:
        """The one that the rows are sorted by always shows."""
        return {name: c for name, c in COLUMNS.items() if width >= c.needs or name == self._order.heading}

    def draw(self, width: int) -> list[Content]:
        columns = self.columns(width)
        room = width - sum(column.width for column in columns.values())
        bar_width = max(4, room // 3)
        name_width = room - bar_width - 1
        title = fitted(self._title + self._arrow(NAME), room)
        headings = "".join((self._arrow(name) + name).rjust(column.width) for name, column in columns.items())
        lines = [Content.assemble((title, "bold"), (headings, MUTED))]
        for total in self.totals[:MOST_ROWS]:
            figures = "".join(c.write(getattr(total, c.field)).rjust(c.width) for c in columns.values())
            style = COPY if total.name.startswith("[CUDA ") else self._style
            name = fitted(total.name if name_width >= len("[CUDA memcpy HtoD]") else abridged(total.name), name_width)
            lines.append(Content.assemble(name, " ", bar(total.share, bar_width, style), figures))
        if len(self.totals) > MOST_ROWS:
            lines.append(Content.styled(f"and {len(self.totals) - MOST_ROWS:,} more", MUTED))
        return lines

    def on_click(self, event: events.Click) -> None:
        if event.y == 0:
            self.post_message(self.HeadingClicked(self._heading_at(event.x)))

    def _heading_at(self, x: int) -> str:
        edge = self.size.width
        for name, column in reversed(self.columns(edge).items()):
            edge -= column.width
            if x >= edge:
                return name
        return NAME

    def _arrow(self, heading: str) -> str:
        return "" if heading != self._order.heading else "▼" if self._order.descending else "▲"
