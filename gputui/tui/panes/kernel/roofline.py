"""The roofline: a launch's arithmetic against the most that the GPU allows for the bytes it moves."""

from collections.abc import Iterator, Mapping
from math import ceil, floor, log10
from typing import NamedTuple

from textual.content import Content

from gputui.profile.constants import LINE_BYTES, SECTOR_BYTES
from gputui.reports.metrics import Subject
from gputui.reports.units import format_time
from gputui.tui.drawing import FAINT, GOOD, MUTED, NOTED, PLAIN, flowed, heading, note
from gputui.tui.panes.kernel.memory import flows

ROWS, MARGIN, WIDEST = 9, 9, 72
BRAILLE, DOTS = 0x2800, ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))
"""A cell of Braille has two columns of four dots."""
LOOKS = {"L1": ("▲", GOOD), "L2": ("■", PLAIN), "DRAM": ("●", NOTED)}
LONGEST_TRAIL = 8


class Point(NamedTuple):
    intensity: float | None
    """None if that level moves nothing."""
    rate: float
    sign: str
    style: str


def roofline(earlier: Mapping[int, Subject], subject: Subject, width: int) -> Iterator[Content]:
    """`earlier` has the same kernel in earlier runs, by their numbers."""
    counts, gpu = subject.counts, subject.gpu
    # Of the two precisions, the one that keeps its units busy for longer.
    double = counts.flops_double * gpu.gflops_single > counts.flops_single * gpu.gflops_double
    peak, own = gpu.gflops_double if double else gpu.gflops_single, _point(subject, "DRAM", double)
    if not (own.rate and peak and gpu.dram_rate):
        moved = sum(flows(counts)["DRAM"]) / max(1, subject.launch.ns)
        yield heading("Roofline", "no floating-point arithmetic, so nothing to plot")
        yield Content(f"It moves {moved:,.0f} of the {gpu.dram_rate:,.0f} GB/s that DRAM can.")
    else:
        rates = {"L1": gpu.l1_rate, "L2": gpu.l2_rate, "DRAM": gpu.dram_rate}
        roofs = {level: rate for level, rate in rates.items() if rate}
        points = {level: _point(subject, level, double) for level in roofs}
        level = min(roofs, key=lambda level: min(peak, roofs[level] * (points[level].intensity or peak)))
        trail = [
            _point(each, level, double)._replace(sign=str(number % 10), style=MUTED)
            for number, each in list(earlier.items())[-LONGEST_TRAIL:]
        ]
        yield heading("Roofline", f"{'float64' if double else 'float32'} GFLOP/s against FLOP for each byte")
        shown = [each for each in (*trail, *points.values()) if each.rate]
        yield from _plot(shown, peak, roofs, max(20, min(WIDEST, width - MARGIN - 1)))
        for name, point in reversed(points.items()):
            yield Content.assemble((f"{point.sign} ", point.style), _standing(name, point, roofs[name], peak))
        yield note(
            f"Left of {_figure(peak / gpu.dram_rate)} FLOP/byte DRAM sets the roof; right of it, arithmetic does."
        )
        if trail:
            yield note(f"A digit is that run's point for {level}.")
    if earlier:
        times = (
            f"{number}: {format_time(each.launch.ns)} →" for number, each in list(earlier.items())[-LONGEST_TRAIL:]
        )
        parts = [Content.styled("Runs", "bold"), *map(note, times), Content(f"now: {format_time(subject.launch.ns)}")]
        yield from flowed([*parts, note("(h compares their text)")], width, " ")


def _point(subject: Subject, level: str, double: bool) -> Point:
    """The L1 serves sectors, and shared memory's passes. A word that many lanes want goes through it only once."""
    c = subject.counts
    flops, size = c.flops_double if double else c.flops_single, sum(flows(c)[level])
    if level == "L1":
        size = c.l1_sectors * SECTOR_BYTES + (c.shared_load_wavefronts + c.shared_store_wavefronts) * LINE_BYTES
    return Point(flops / size if size else None, flops / max(1, subject.launch.ns), *LOOKS[level])


def _standing(level: str, point: Point, bandwidth: float, peak: float) -> str:
    roof = min(peak, point.intensity * bandwidth) if point.intensity else peak
    where = f"at {_figure(point.intensity)} FLOP/byte" if point.intensity else "with all its data in the caches"
    return f"{level}: {_figure(point.rate)} GFLOP/s {where}: {point.rate / roof:.0%} of the roof above it."


def _plot(points: list[Point], peak: float, roofs: Mapping[str, float], columns: int) -> Iterator[Content]:
    """Both axes are logarithmic. A level that moves nothing stands at the right edge."""
    ridge, rate = log10(peak / roofs["DRAM"]), points[-1].rate
    known = [log10(each.intensity) for each in points if each.intensity]
    left, right = floor(min([ridge - 2, *(x - 0.1 for x in known)])), ceil(max([ridge + 1, *known]))
    heights = [log10(each.rate) for each in points]
    bottom, top = min(left + log10(roofs["DRAM"]), *heights), max(log10(peak), *heights)

    def dot_row(y: float) -> int:
        return round((top - y) / (top - bottom) * (ROWS * 4 - 1))

    def column_of(x: float) -> int:
        return round((x - left) / (right - left) * (columns - 1))

    dots, styles = [[0] * columns for _ in range(ROWS)], [[FAINT] * columns for _ in range(ROWS)]
    for level, bandwidth in roofs.items():
        for dot in range(columns * 2):
            y = dot_row(
                max(bottom, min(log10(peak), left + (right - left) * dot / (columns * 2 - 1) + log10(bandwidth)))
            )
            dots[y // 4][dot // 2] |= DOTS[dot % 2][y % 4]
            styles[y // 4][dot // 2] = LOOKS[level][1]
    cells = [
        [(chr(BRAILLE + each) if each else " ", style) for each, style in zip(*row, strict=True)]
        for row in zip(dots, styles, strict=True)
    ]
    for point, height in zip(points, heights, strict=True):
        column = column_of(log10(point.intensity) if point.intensity else right)
        cells[dot_row(height) // 4][column] = point.sign, f"bold {point.style}"
    labels = {ROWS - 1: 10**bottom, dot_row(log10(rate)) // 4: rate, dot_row(log10(peak)) // 4: peak}
    for number, row in enumerate(cells):
        axis = f"{_figure(labels[number])} ┤" if number in labels else "│"
        yield Content.assemble((axis.rjust(MARGIN + 1), MUTED), *row)
    ticks = {column_of(power): f"{10.0**power:g}" for power in range(left, right + 1)}
    if len(known) < len(points):
        ticks[columns - 1] = "∞"
    yield note(" " * MARGIN + "└" + "".join("┬" if column in ticks else "─" for column in range(columns)))
    scale = ""
    for column, label in ticks.items():
        if (start := min(column, columns - len(label))) > len(scale) or not scale:
            scale = scale.ljust(start) + label
    yield note(" " * (MARGIN + 1) + scale)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
