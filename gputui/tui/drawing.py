"""Pictures made of character cells. Styles are theme variables, and text is never read as markup."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import PurePath
from typing import TypeVar

from rich.cells import cell_len, set_cell_size
from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget

from gputui.files.text import one_line
from gputui.problem import Place

KERNEL, COPY, HOST, ACCENT, MUTED = "$text-success", "$text-primary", "$text-warning", "$text-accent", "$foreground 65%"
FAINT = "$foreground 25%"
GOOD, BAD, PLAIN, NOTED = "$text-success", "$text-error", "$text-primary", "$text-warning"
Item = TypeVar("Item")


def heading(title: str, remark: str = "", style: str = MUTED) -> Content:
    return Content.assemble((title, "bold"), "  ", (remark, style))


def note(text: str) -> Content:
    return Content.styled(text, MUTED)


def rows_of(items: Sequence[Item], count: int) -> Iterator[Sequence[Item]]:
    count = max(1, count)
    return (items[start : start + count] for start in range(0, len(items), count))


def bar(share: float, width: int, style: str = KERNEL) -> Content:
    """`width` cells, filled to the nearest half. Anything above zero shows."""
    halves = min(2 * width, max(1, round(2 * share * width))) if share > 0 else 0
    whole, half = divmod(halves, 2)
    return Content.styled(("━" * whole + "╸" * half).ljust(width), style)


def fitted(text: str, width: int) -> str:
    """Exactly `width` cells: padded, or cut with an ellipsis."""
    if width < 1:
        return ""
    return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.01 else f"{share:.0%}"


def where(place: Place | None) -> str:
    return f"{one_line(PurePath(place.file).name)}:{place.line}" if place else ""


def abridged(name: str) -> str:
    """A copy's name without the part that all copies share, which would be all that a narrow column shows."""
    return name.replace("[CUDA memcpy ", "[", 1)


def flowed(parts: Iterable[Content], width: int, gap: str = "   ") -> list[Content]:
    """As many whole parts to a line as fit."""
    lines: list[Content] = []
    for part in parts:
        if lines and lines[-1].cell_length + len(gap) + part.cell_length <= width:
            lines[-1] = Content.assemble(lines[-1], gap, part)
        else:
            lines.append(part)
    return lines


class Cells:
    """One row, painted in layers. What falls outside it is dropped."""

    def __init__(self, width: int, fill: str = " ", style: str = "") -> None:
        self._cells = [(fill, style)] * width

    def write(self, at: int, text: str, style: str = "") -> None:
        for character in text:
            size = cell_len(character)
            if size and 0 <= at <= len(self._cells) - size:
                self._cells[at : at + size] = [(character, style), ("", style)][:size]
            at += size

    def block(self, start: int, end: int, fill: str, style: str, label: str = "") -> None:
        """Fills from `start` up to `end`, with the label inside if enough of it fits to be read."""
        self.write(start, fill * (end - start), style)
        room = end - start - 2
        if label and room >= min(cell_len(label), 5):
            text = fitted(label, room).rstrip()
            text = f" {text} " if cell_len(text) + 2 <= room else text
            self.write((start + end - cell_len(text)) // 2, text, f"{style} reverse" if fill == "█" else style)

    def content(self) -> Content:
        runs = groupby(self._cells, key=lambda cell: cell[1])
        return Content.assemble(*(("".join(text for text, _ in run), style) for style, run in runs))


class Drawing(Widget):
    """A widget that is as tall as what it draws at the width that it is given."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Drawing { height: auto; text-wrap: nowrap; text-overflow: clip; }"

    def draw(self, width: int) -> list[Content]:
        raise NotImplementedError

    def render(self) -> Content:
        return Content("\n").join(self.draw(self.size.width))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.draw(width))


class Figure(Drawing):
    """Draws with whichever function it was last given. Its lines are prose as well, so they wrap."""

    ALLOW_SELECT = True
    DEFAULT_CSS = "Figure { text-wrap: wrap; text-overflow: fold; }"

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.show(lambda width: ())

    def show(self, picture: Callable[[int], Iterable[Content]]) -> None:
        self._picture = cache(lambda width: list(picture(width)))
        self.refresh(layout=True)

    def draw(self, width: int) -> list[Content]:
        return self._picture(width)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        content = Content("\n").join(self.draw(width))
        return content.get_height(self.styles.get_rules(), width) if content else 0
