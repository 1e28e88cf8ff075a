"""The timeline's picture, and the view of it. Each cell looks up its item, so the profile's size does not matter."""

from itertools import groupby
from math import ceil, floor, log10

from textual import events
from textual.content import Content
from textual.message import Message

from gputui.profile.profile import Call, Copy, Launch, Setup
from gputui.tui.drawing import ACCENT, COPY, FAINT, HOST, KERNEL, MUTED, Cells, Drawing, fitted
from gputui.tui.panes.pane import JumpTo
from gputui.tui.panes.timeline.lanes import Item, Lane, Span, name_of

LOOKS = {Launch: ("█", KERNEL), Copy: ("▒", COPY), Call: ("▓", HOST), Setup: ("░", MUTED)}
MARGIN, HEAD_ROWS = 13, 2
"""The columns of the lanes' names, and the rows of the overview and the ruler."""
NARROWEST_NS, ZOOM, PADDING, TICK_CELLS = 100, 1.6, 0.04, 8
UNITS = (("s", 1e9), ("ms", 1e6), ("us", 1e3), ("ns", 1.0))


class Chart(Drawing, can_focus=True):
    DEFAULT_CSS = "Chart { height: 1fr; }"

    class Selected(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.lanes: list[Lane] = []
        self.view: Span = (0, 1)
        self.whole: Span = (0, 1)
        self.lane = self.index = self._top = 0
        self._grabbed: tuple[int, int] | None = None
        self._dragged = False

    @property
    def item(self) -> Item | None:
        return self.lanes[self.lane].items[self.index] if self.lanes else None

    @property
    def _cell_ns(self) -> float:
        return (self.view[1] - self.view[0]) / max(1, self.size.width - MARGIN)

    @property
    def _pitch(self) -> int:
        """Rows to a lane."""
        return 2 if 2 * len(self.lanes) <= self.size.height - HEAD_ROWS else 1

    @property
    def _lanes_in_view(self) -> range:
        room = max(1, (self.size.height - HEAD_ROWS) // self._pitch)
        top = max(0, min(self._top, len(self.lanes) - room))
        return range(top, min(top + room, len(self.lanes)))

    def load(self, lanes: list[Lane]) -> None:
        self.lanes, self.lane, self.index, self._top = lanes, 0, 0, 0
        self.whole = 0, max([NARROWEST_NS, *(lane.end for lane in lanes)])
        self.frame(self.whole)

    def frame(self, span: Span) -> None:
        padding = PADDING * (span[1] - span[0])
        self._look(span[0] - padding, span[1] - span[0] + 2 * padding)

    def zoom(self, steps: int, around: float | None = None) -> None:
        """Keeps one time where it is: by default the selected item's, if that is in view."""
        start, end = self.view
        if around is None:
            middle = self.item.start + self.item.ns / 2 if self.item else start
            around = middle if start < middle < end else (start + end) / 2
        length = max(NARROWEST_NS, (end - start) / ZOOM**steps)
        self._look(around - (around - start) * length / (end - start), length)

    def pan(self, share: float) -> None:
        start, end = self.view
        self._look(start + share * (end - start), end - start)

    def select(self, lane: int, index: int) -> None:
        """Brings the item into view."""
        self.lane, self.index = lane, index
        self._reveal_lane()
        item, (start, end) = self.lanes[lane].items[index], self.view
        if item.start >= end or item.start + item.ns < start:
            self._look(item.start - (end - start) / 4, end - start)
        self.refresh()
        self.post_message(self.Selected())

    def jump(self) -> None:
        if self.item and self.item.place:
            self.post_message(JumpTo(self.item.place))

    def on_resize(self) -> None:
        self._reveal_lane()
        self.refresh()

    def _reveal_lane(self) -> None:
        shown = self._lanes_in_view
        self._top = min(self.lane, max(shown.start, self.lane - len(shown) + 1))

    def _look(self, start: float, length: float) -> None:
        slack = PADDING * self.whole[1]
        length = min(max(length, NARROWEST_NS), self.whole[1] + 2 * slack)
        start = max(-slack, min(start, self.whole[1] + slack - length))
        self.view = start, start + length
        self.refresh()

    def draw(self, width: int) -> list[Content]:
        if not self.lanes or width <= MARGIN:
            return []
        lines = [self._overview(width - MARGIN), self._ruler(width - MARGIN)]
        for number in self._lanes_in_view:
            lane = self.lanes[number]
            mark, style = ("▶ ", f"bold {ACCENT}") if number == self.lane else ("  ", "")
            lines += [Content("")] * (self._pitch - 1)
            lines.append(Content.styled(fitted(mark + lane.name, MARGIN), style) + self._row(lane, width - MARGIN))
        return lines

    def _overview(self, width: int) -> Content:
        cells = Cells(width, "─", FAINT)
        left, right = (max(0, min(width - 1, int(time / self.whole[1] * width))) for time in self.view)
        cells.write(left, "■" * (right - left + 1), ACCENT)
        return Content.styled(fitted("  Whole run", MARGIN), MUTED) + cells.content()

    def _ruler(self, width: int) -> Content:
        """Ticks count from the first in view, whose own time stands in the margin: whole times would be too long."""
        least = max(1.0, TICK_CELLS * self._cell_ns)
        power = 10 ** floor(log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        unit, size = next((unit, size) for unit, size in UNITS if step >= size)
        first = max(0, ceil(self.view[0] / step) * step)
        cells = Cells(width)
        for offset in range(0, ceil(self.view[1] - first), step):
            label, at = f"▏+{offset / size:g}{unit}", int((first + offset - self.view[0]) / self._cell_ns)
            cells.write(at, label if at + len(label) <= width else "▏", MUTED)
        base = f"{first / 1e6:.6f}".rstrip("0").rstrip(".")
        return Content.styled(fitted(f"  {base}ms", MARGIN), MUTED) + cells.content()

    def _row(self, lane: Lane, width: int) -> Content:
        cells, start, step = Cells(width, "·", FAINT), self.view[0], self._cell_ns
        found = [lane.within(start + x * step, start + (x + 1) * step) for x in range(width)]
        left = 0
        for index, run in groupby(found):
            right = left + len(list(run))
            if index is not None:
                item = lane.items[index]
                fill, style = LOOKS[type(item)]
                cells.block(left, right, fill, style, item.direction if isinstance(item, Copy) else name_of(item))
                if right - left > 2 and left and found[left - 1] is not None:
                    cells.write(left, "▕", style)
            left = right
        item_now = self.item
        if lane is self.lanes[self.lane] and item_now and item_now.start + item_now.ns >= start:
            cells.write(max(0, int((item_now.start - start) / step)), "◆", f"bold {ACCENT}")
        return cells.content()

    def _time_at(self, x: int) -> float:
        return self.view[0] + (x - MARGIN) * self._cell_ns

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.zoom(1, self._time_at(max(MARGIN, event.x)))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.zoom(-1, self._time_at(max(MARGIN, event.x)))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._grabbed, self._dragged = (event.x, event.y), False
        self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._grabbed and self._grabbed != (event.x, event.y):
            x, y = self._grabbed
            self._top = self._lanes_in_view.start + y - event.y
            self.pan((x - event.x) / max(1, self.size.width - MARGIN))
            self._grabbed, self._dragged = (event.x, event.y), True

    def on_mouse_up(self) -> None:
        self._grabbed = None
        self.release_mouse()

    def on_click(self, event: events.Click) -> None:
        if self._dragged or event.x < MARGIN:
            return
        row, shown = (event.y - HEAD_ROWS) // self._pitch, self._lanes_in_view
        if event.y == 0:
            length = self.view[1] - self.view[0]
            self._look((event.x - MARGIN) / max(1, self.size.width - MARGIN) * self.whole[1] - length / 2, length)
        elif 0 <= row < len(shown):
            index = self.lanes[shown[row]].within(self._time_at(event.x), self._time_at(event.x + 1))
            if (shown[row], index) == (self.lane, self.index):
                self.jump()
            elif index is not None:
                self.select(shown[row], index)
