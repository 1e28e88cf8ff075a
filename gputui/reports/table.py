"""A table of plain values, and its two forms: aligned text and CSV, both as nvprof writes them."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from msgspec import Struct

from gputui.files.text import one_line
from gputui.reports.units import SIZE_UNITS, fit, format_rate, format_share, format_size, format_time

Kind = Literal["text", "name", "figure", "share", "time", "size", "rate"]
"""A name is text that is aligned to the left. A figure is written as it is, and bare in CSV."""
Writer = Callable[[Any], str]

SCALES: dict[Kind, dict[str, float]] = {
    "share": {"%": 0.01},
    "time": {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9},
    "size": dict(SIZE_UNITS),
    "rate": {f"{unit}/s": scale for unit, scale in SIZE_UNITS.items()},
}
WITH_OWN_UNIT: dict[Kind, Writer] = {
    "text": one_line,
    "name": one_line,
    "figure": str,
    "share": format_share,
    "time": format_time,
    "size": format_size,
    "rate": format_rate,
}
FORMULA_STARTS = ("=", "+", "-", "@")


class Style(Struct, frozen=True):
    csv: bool = False
    unit: str = "auto"
    """A unit of time, `col` for one in each column, or `auto` for one in each cell."""


class Column(Struct, frozen=True):
    heading: str
    kind: Kind
    width: int = 0
    """The gap included. 0 means as wide as the longest cell needs."""
    only: Literal["text", "csv"] | None = None


class Table(Struct, frozen=True):
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]
    """None stands for a field that does not apply."""


def table_lines(table: Table, style: Style) -> list[str]:
    form = "csv" if style.csv else "text"
    shown = {index: column for index, column in enumerate(table.columns) if column.only in (None, form)}
    has_units = (style.csv or style.unit != "auto") and any(column.kind in SCALES for column in shown.values())
    columns = [_cells(column, [row[index] for row in table.rows], style, has_units) for index, column in shown.items()]
    if style.csv:
        return list(map(",".join, zip(*columns, strict=True)))
    gaps = [0, *[1] * (len(columns) - 1)]
    return ["".join(row).rstrip() for row in zip(*map(_aligned, shown.values(), columns, gaps), strict=True)]


def _cells(column: Column, values: list[Any], style: Style, has_units: bool) -> list[str]:
    """From the heading down."""
    distinct = set(values) - {None}  # A long trace says the same few things many times.
    unit = _unit(column.kind, distinct, style) if has_units and column.kind in SCALES else ""
    write = _writer(column.kind, unit, style)
    written = {value: write(value) for value in distinct} | {None: "" if style.csv else "-"}
    heading = quoted(column.heading) if style.csv else one_line(column.heading)
    return [heading, *([unit] if has_units else []), *map(written.__getitem__, values)]


def _unit(kind: Kind, values: set[float], style: Style) -> str:
    """Unless the user chose one, the unit that suits the column's smallest value, so that none loses its digits."""
    scales = SCALES[kind]
    if style.unit in scales:
        return style.unit
    smallest = min(filter(None, values), default=0)
    return max(
        (unit for unit in scales if scales[unit] <= smallest), key=scales.__getitem__, default=next(iter(scales))
    )


def _writer(kind: Kind, unit: str, style: Style) -> Writer:
    if not unit:
        return quoted if style.csv and kind in ("text", "name") else WITH_OWN_UNIT[kind]
    scale = SCALES[kind][unit]
    if style.csv or kind == "share":
        decimals = 6 if style.csv else 2
        return lambda value: f"{value / scale:.{decimals}f}"
    return lambda value: f"{value / scale:.2e}" if 0 < value / scale < 0.01 else fit(value / scale, 8)


def quoted(text: str) -> str:
    """A spreadsheet runs a cell that begins like a formula, quoted or not, unless an apostrophe comes first."""
    text = one_line(text).replace('"', '""')
    return f'"\'{text}"' if text.lstrip().startswith(FORMULA_STARTS) else f'"{text}"'


def _aligned(column: Column, cells: list[str], gap: int) -> list[str]:
    """A column grows rather than let two figures run together."""
    longest = max(map(len, cells))
    width = max(column.width, longest + gap) if column.width else longest + 2
    if column.kind == "name":
        return [f"  {cell}".ljust(width) for cell in cells]
    return [cell.rjust(width) for cell in cells]
