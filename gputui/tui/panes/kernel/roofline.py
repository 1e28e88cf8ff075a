"""The roofline: a launch's arithmetic against the most that the GPU allows for the bytes it moves."""

from collections.abc import Iterator
from math import ceil, floor, log10

from textual.content import Content

from gputui.reports.metrics import Subject
from gputui.tui.drawing import MUTED, NOTED, PLAIN, heading, note

ROWS, MARGIN, WIDEST = 9, 9, 72
BRAILLE, DOTS = 0x2800, ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))
"""A cell of Braille has two columns of four dots."""


def roofline(subject: Subject, width: int) -> Iterator[Content]:
    counts, gpu = subject.counts, subject.gpu
    # Of the two precisions, the one that keeps its units busy for longer.
    double = counts.flops_double * gpu.gflops_single > counts.flops_single * gpu.gflops_double
    flops, peak = (counts.flops_double, gpu.gflops_double) if double else (counts.flops_single, gpu.gflops_single)
    moved, ns = counts.dram_read_bytes + counts.dram_write_bytes, max(1, subject.launch.ns)
    if not (flops and peak and gpu.dram_rate):
        yield heading("Roofline", "no floating-point arithmetic, so nothing to plot")
        yield Content(f"It moves {moved / ns:,.0f} of the {gpu.dram_rate:,.0f} GB/s that DRAM can.")
        return
    rate, ridge = flops / ns, peak / gpu.dram_rate
    intensity = flops / moved if moved else None
    yield heading("Roofline", f"{'float64' if double else 'float32'} GFLOP/s against FLOP for each byte of DRAM")
    yield from _plot(intensity, rate, peak, gpu.dram_rate, max(20, min(WIDEST, width - MARGIN - 1)))
    roof = min(peak, intensity * gpu.dram_rate) if intensity else peak
    where = f"at {_figure(intensity)} FLOP/byte" if intensity else "with all its data in the caches"
    yield Content.assemble(("● ", NOTED), f"{_figure(rate)} GFLOP/s {where}: {rate / roof:.0%} of the roof above it.")
    yield note(f"Left of {_figure(ridge)} FLOP/byte DRAM sets the roof; right of it, arithmetic does.")


def _plot(intensity: float | None, rate: float, peak: float, dram: float, columns: int) -> Iterator[Content]:
    """Both axes are logarithmic. A launch that never reaches DRAM stands at the right edge."""
    ridge = log10(peak / dram)
    x = log10(intensity) if intensity else ceil(ridge + 1)
    left, right = floor(min(x - 0.1, ridge - 2)), ceil(max(x, ridge + 1))
    bottom, top = min(log10(rate), left + log10(dram)), log10(max(peak, rate))

    def dot_row(y: float) -> int:
        return round((top - y) / (top - bottom) * (ROWS * 4 - 1))

    def column_of(x: float) -> int:
        return round((x - left) / (right - left) * (columns - 1))

    cells = [[0] * columns for _ in range(ROWS)]
    for dot in range(columns * 2):
        y = dot_row(min(log10(peak), left + (right - left) * dot / (columns * 2 - 1) + log10(dram)))
        cells[y // 4][dot // 2] |= DOTS[dot % 2][y % 4]
    own_row, own_column = dot_row(log10(rate)) // 4, column_of(x)
    labels = {ROWS - 1: 10**bottom, own_row: rate, dot_row(log10(peak)) // 4: peak}
    for number, row in enumerate(cells):
        parts = [(chr(BRAILLE + dots) if dots else " ", PLAIN) for dots in row]
        if number == own_row:
            parts[own_column] = ("●", f"bold {NOTED}")
        axis = f"{_figure(labels[number])} ┤" if number in labels else "│"
        yield Content.assemble((axis.rjust(MARGIN + 1), MUTED), *parts)
    ticks = {column_of(power): f"{10.0**power:g}" for power in range(left, right + 1)}
    if not intensity:
        ticks[columns - 1] = "∞"
    yield note(" " * MARGIN + "└" + "".join("┬" if column in ticks else "─" for column in range(columns)))
    scale = ""
    for column, label in ticks.items():
        if (start := min(column, columns - len(label))) > len(scale) or not scale:
            scale = scale.ljust(start) + label
    yield note(" " * (MARGIN + 1) + scale)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
