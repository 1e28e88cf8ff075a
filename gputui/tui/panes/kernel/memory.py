"""The bytes that one launch moves between the levels of memory, and why its warps stall, drawn."""

from collections.abc import Iterator
from typing import NamedTuple

from textual.content import Content

from gputui.profile.analysis import Counters, Stall
from gputui.profile.constants import SECTOR_BYTES
from gputui.reports.metrics import Subject
from gputui.reports.units import format_size
from gputui.tui.drawing import FAINT, MUTED, NOTED, PLAIN, bar, heading, note

BOX, MOST_STALLS = 22, 5
STALLS = {
    Stall.LONG_SCOREBOARD: "waiting for global memory",
    Stall.SHORT_SCOREBOARD: "waiting for shared memory",
    Stall.BARRIER: "waiting at a barrier",
    Stall.WAIT: "waiting for arithmetic",
    Stall.MATH_PIPE_THROTTLE: "arithmetic units are busy",
    Stall.MIO_THROTTLE: "shared memory is busy",
    Stall.LG_THROTTLE: "too many global accesses",
    Stall.NOT_SELECTED: "ready, but not its turn",
    Stall.BRANCH_RESOLVING: "finding a branch's target",
}


class Flow(NamedTuple):
    """Bytes on their way to the registers, and from them."""

    read: int
    written: int


def flows(c: Counters) -> dict[str, Flow]:
    """What each level serves."""
    local_read, local_written = c.local_load_sectors * SECTOR_BYTES, c.local_store_sectors * SECTOR_BYTES
    return {
        "shared": Flow(c.shared_load_bytes, c.shared_store_bytes),
        "L1": Flow(c.global_load_bytes + local_read, c.global_store_bytes + local_written),
        "L2": Flow(c.l2_read_sectors * SECTOR_BYTES, c.l2_write_sectors * SECTOR_BYTES),
        "DRAM": Flow(c.dram_read_bytes, c.dram_write_bytes),
    }


def memory(subject: Subject, width: int) -> Iterator[Content]:
    c, moved = subject.counts, flows(subject.counts)
    l1_hits = c.l1_hit_sectors / c.l1_sectors if c.l1_sectors else None
    l2_hits = max(0, 1 - c.dram_read_bytes / moved["L2"].read) if moved["L2"].read else None
    yield heading("Memory", "↑ read, ↓ written; the caches' figures are estimates")
    yield _box("Registers", "", 2 * BOX + 2)
    yield Content.assemble(_arrows(moved["L1"]), "  ", _arrows(moved["shared"]))
    yield Content.assemble(_box("L1", _hits(l1_hits), BOX), "  ", _box("Shared memory", "", BOX))
    if subject.gpu.l2_rate or any(moved["L2"]):
        yield _arrows(moved["L2"])
        yield _box("L2", _hits(l2_hits, "of reads "), BOX)
    yield _arrows(moved["DRAM"])
    yield _box(
        "DRAM", f"{sum(moved['DRAM']) / max(1, subject.launch.ns) / (subject.gpu.dram_rate or 1):.0%} of peak", BOX
    )


def _hits(share: float | None, of: str = "") -> str:
    return "" if share is None else f"{share:.0%} {of}hit"


def _box(name: str, remark: str, width: int) -> Content:
    text = f"{name} {remark}".strip().center(width)
    return Content.styled(text, "on $primary 25%").stylize("bold", text.index(name), text.index(name) + len(name))


def _arrows(flow: Flow) -> Content:
    parts = (
        (f"{arrow} {format_size(size) if size else 0}".center(BOX // 2), "" if size else FAINT)
        for arrow, size in zip("↑↓", flow, strict=True)
    )
    return Content.assemble(*parts)


def stalls(subject: Subject, width: int) -> Iterator[Content]:
    cycles = subject.analysis.stalls
    if not (whole := sum(cycles.values())):
        return
    yield heading("Stalls", f"a warp waits {whole:,.1f} cycles for each instruction")
    for rank, stall in enumerate(sorted(cycles, key=cycles.__getitem__, reverse=True)[:MOST_STALLS]):
        if (share := cycles[stall] / whole) >= 0.01:
            drawn = bar(share, max(4, width - 53), PLAIN if rank else NOTED)
            yield Content.assemble(f"  {STALLS[stall]:<26}", drawn, f"{share:>4.0%} ", (stall.value, MUTED))
    yield note("The last word is Nsight Compute's for it.")
