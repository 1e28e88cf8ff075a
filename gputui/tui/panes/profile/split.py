"""The head of the Profile pane: where the GPU's time went, and what changed since the run before."""

from collections.abc import Iterator
from operator import attrgetter

from rich.cells import cell_len
from textual.content import Content

from gputui.files.text import one_line
from gputui.profile.profile import Activity, Profile
from gputui.reports.comparison import kernels_of, pairs
from gputui.reports.units import format_time
from gputui.tui.drawing import COPY, HOST, KERNEL, MUTED, Drawing, fitted, flowed, percent

LOOKS = {"kernels": ("█", KERNEL), "copies": ("▒", COPY), "overhead": ("░", HOST)}
SPANS = ("Kernels and copies are the GPU's own time.", "Overhead is its wait while the host makes those calls.")
MOST_KERNELS, VERDICT_WIDTH = 12, 18


def split(profile: Profile) -> dict[str, int]:
    parts = {"kernels": sum(work.ns for work in profile.launches), "copies": sum(work.ns for work in profile.copies)}
    works: list[Activity] = [*profile.launches, *profile.copies]
    timed = any(work.timers.synced is not None for work in works)
    return parts | {"overhead": _exposed_overhead(works)} if timed else parts


def _exposed_overhead(works: list[Activity]) -> int:
    """Overhead that passes while the GPU is busy with earlier work costs nothing, so only idle time counts."""
    total = busy_until = 0
    for work in sorted(works, key=attrgetter("start")):
        if work.timers.synced is not None:
            total += max(0, min(work.timers.synced - work.ns, work.start - busy_until))
        busy_until = max(busy_until, work.start + work.ns)
    return total


class SplitBar(Drawing):
    def __init__(self) -> None:
        super().__init__()
        self.parts: dict[str, int] = {}

    def draw(self, width: int) -> list[Content]:
        if not (whole := sum(self.parts.values())):
            return [Content("No kernels were profiled.")]
        cells = {name: max(1, round(width * ns / whole)) for name, ns in self.parts.items() if ns}
        cells[max(cells, key=cells.__getitem__)] += width - sum(cells.values())
        stacked = Content.assemble(*((LOOKS[name][0] * count, LOOKS[name][1]) for name, count in cells.items()))
        keys = (
            Content.assemble(LOOKS[name], f" {name} ", (f"{percent(ns / whole)} ", "bold"), (format_time(ns), MUTED))
            for name, ns in self.parts.items()
        )
        spans = [SPANS[0], *SPANS[1:] * ("overhead" in self.parts)]
        words = (Content.styled(word, MUTED) for word in " ".join(spans).split())
        return [stacked, *flowed(keys, width, "  "), *flowed(words, width, " ")]


Change = tuple[str, float | None, float | None]
"""A name, with its time before and after."""


def changes(before: Profile, after: Profile) -> Iterator[Change]:
    """Each kernel's average launch, then the totals that its own rows do not give away."""
    paired = pairs(kernels_of(before), kernels_of(after))
    for old, new in paired[:MOST_KERNELS]:
        name = " → ".join(dict.fromkeys(one_line(kernel.name) for kernel in (old, new) if kernel))
        yield name, old.ns / old.calls if old else None, new.ns / new.calls if new else None
    was, now = split(before), split(after)
    one_launch = len(paired) == len(before.launches) == len(after.launches) == 1
    for part in ("copies",) if one_launch else ("kernels", "copies"):
        if was[part] or now[part]:
            yield f"all {part}", was[part] or None, now[part] or None


def verdict(before: float | None, after: float | None) -> tuple[str, str]:
    if not before or not after:
        return "new" if after else "gone", MUTED
    factor = f"{max(before, after) / min(before, after):,.2f}"
    if factor == "1.00":
        return "= the same", MUTED
    return (
        (f"▼ {factor}x faster", "bold $text-success") if after < before else (f"▲ {factor}x slower", "bold $text-error")
    )


class Changes(Drawing):
    def __init__(self, rows: list[Change], origin_before: str, origin_now: str) -> None:
        super().__init__()
        self._rows = rows
        self._elsewhere = "" if origin_before == origin_now else f" ({origin_before})"

    def draw(self, width: int) -> list[Content]:
        heading = Content.assemble(("Since the previous run", "bold"), (self._elsewhere, MUTED))
        moved = [row for row in self._rows if verdict(*row[1:])[0] != "= the same"]
        if not moved:
            return [Content.assemble(heading, (": the same GPU times", MUTED))]
        lines, longest = [heading], max(cell_len(name) for name, _, _ in moved) + 1
        for name, before, after in moved:
            times = f" {format_time(before):>8} → {format_time(after):>8}  " if width >= 52 else " "
            lines.append(
                Content.assemble(
                    fitted(name, min(longest, width - len(times) - VERDICT_WIDTH)),
                    (times, MUTED),
                    verdict(before, after),
                )
            )
        return lines
