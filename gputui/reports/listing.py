"""Each kernel's source, with what every line costs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from os.path import basename

from msgspec import Struct
from msgspec.structs import asdict

from gputui.files.source import Source, text_of
from gputui.files.text import printable
from gputui.problem import Place
from gputui.profile.analysis import Analysis, Bottleneck, Counters
from gputui.profile.constants import WARP_SIZE
from gputui.profile.profile import Profile
from gputui.reports.labels import NO_KERNELS, origin, short_names, why_not_analysed
from gputui.reports.traffic import loads, shared, stores
from gputui.reports.units import counted, format_time

ROW = "{:>6}{:>7}{:>7}{:>8}{:>7}{:>6}  {}"
LONGEST_GAP = 4
"""Up to this many lines that cost nothing are shown between two that do."""
LEGEND = (
    "Cost   the line's share of the kernel's time",
    "Lanes  how many of a warp's 32 threads are active, on average",
    "Loads  32-byte sectors for each request to global memory, and so for Stores; 4 is ideal for 4-byte values",
    "Banks  passes through shared memory over the fewest possible; above 1x is a bank conflict",
)


class LineCost(Struct, frozen=True):
    """None means that the line does nothing of that kind."""

    place: Place
    share: float
    limit: Bottleneck
    lanes: float | None
    load_sectors: float | None
    store_sectors: float | None
    conflict: float | None


class KernelCosts(Struct, frozen=True):
    """All the launches of one kernel."""

    name: str
    calls: int
    ns: int
    lines: list[LineCost]


def line_costs(profile: Profile) -> list[KernelCosts]:
    """The costliest kernel is first. Measured launches are left out."""
    names = short_names(profile)
    kernels: dict[str, dict[int, tuple[Analysis, list[int]]]] = defaultdict(dict)
    for launch in (*profile.launches, *profile.device_launches):
        if launch.analysis:
            kernels[launch.signature].setdefault(id(launch.analysis), (launch.analysis, []))[1].append(launch.ns)
    costs = [_add_up(names[signature], list(groups.values())) for signature, groups in kernels.items()]
    return sorted(costs, key=lambda kernel: -kernel.ns)


def listing_lines(profile: Profile, program: Source | None) -> list[str]:
    if not (kernels := line_costs(profile)):
        return [why_not_analysed(profile) if profile.launches else NO_KERNELS]
    files = {line.place.file for kernel in kernels for line in kernel.lines}
    texts = {file: text.split("\n") if (text := text_of(file, program)) else [] for file in files}
    lines = [f"Cost by line ({origin(profile)}):"]
    for kernel in kernels:
        lines += ["", f"{kernel.name}: {counted(kernel.calls, 'call')}, {format_time(kernel.ns)}"]
        for file in dict.fromkeys(line.place.file for line in kernel.lines):
            heading = basename(file) if texts[file] else f"{file} (cannot be read)"
            lines.append(ROW.format("Cost", "Lanes", "Loads", "Stores", "Banks", "Line", heading))
            lines += _rows({line.place.line: line for line in kernel.lines if line.place.file == file}, texts[file])
    return [printable(line).rstrip() for line in (*lines, "", *LEGEND)]


def _add_up(name: str, groups: list[tuple[Analysis, list[int]]]) -> KernelCosts:
    counts: dict[Place, Counter[str]] = defaultdict(Counter)
    times: dict[Place, dict[Bottleneck, float]] = defaultdict(lambda: defaultdict(float))
    for analysis, durations in groups:
        calls, ns = len(durations), sum(durations)
        for line in analysis.lines:
            counts[line.place].update({key: count * calls for key, count in asdict(line.counters).items() if count})
            times[line.place][line.limit] += line.share * ns
    whole = sum(sum(durations) for _, durations in groups)
    lines = [_line_cost(place, times[place], max(1, whole), Counters(**counts[place])) for place in sorted(times)]
    return KernelCosts(name, sum(len(durations) for _, durations in groups), whole, lines)


def _line_cost(place: Place, times: dict[Bottleneck, float], whole: int, counters: Counters) -> LineCost:
    read, written, banks = loads(counters), stores(counters), shared(counters)
    lanes = _ratio(counters.thread_instructions, counters.warp_instructions)
    return LineCost(
        place,
        sum(times.values()) / whole,
        max(times, key=times.__getitem__),
        lanes and min(WARP_SIZE, lanes),  # Both counts were rounded.
        _ratio(read.used, read.requests),
        _ratio(written.used, written.requests),
        _ratio(banks.used, banks.needed),
    )


def _ratio(amount: float, per: float) -> float | None:
    return amount / per if per else None


def _rows(costs: dict[int, LineCost], text: list[str]) -> Iterator[str]:
    def source(number: int) -> str:
        return text[number - 1].expandtabs(4) if 0 < number <= len(text) else ""

    previous = min(costs)
    for number, cost in costs.items():
        if number - previous - 1 > LONGEST_GAP:
            yield ROW.format(*[""] * 5, "...", "")
        elif text:
            yield from (ROW.format(*[""] * 5, free, source(free)) for free in range(previous + 1, number))
        figures = (
            "" if each is None else f"{each:.1f}" for each in (cost.lanes, cost.load_sectors, cost.store_sectors)
        )
        conflict = "" if cost.conflict is None else f"{cost.conflict:.1f}x"
        yield ROW.format(f"{cost.share:.1%}", *figures, conflict, number, source(number))
        previous = number
