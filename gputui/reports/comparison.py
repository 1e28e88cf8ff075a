"""Profiles side by side: two versions of a program, or one program on several devices."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from gputui.files.text import one_line
from gputui.profile.analysis import Bottleneck
from gputui.profile.bottlenecks import LABELS
from gputui.profile.profile import Launch, Profile
from gputui.reports.labels import origin, short_names
from gputui.reports.metrics import METRICS
from gputui.reports.readings import MetricRequest, readings
from gputui.reports.table import Column, Style, Table, table_lines
from gputui.reports.units import format_size, format_time

EVERY_METRIC = (MetricRequest(tuple(METRICS.values())),)
DIFFERENCES = (
    Column("Kernel", "text", only="csv"),
    Column("Figure", "name"),
    Column("A", "text"),
    Column("B", "text"),
    Column("Change", "name"),
)
ACROSS_DEVICES = (
    Column("Name", "name"),
    Column("Device", "name"),
    Column("Calls", "figure"),
    Column("Time", "time", 10),
    Column("Avg", "time", 10),
    Column("Relative", "figure"),
    Column("Occupancy", "share"),
    Column("Limited by", "name"),
    Column("Figures", "name"),
)


class KernelSummary(Struct, frozen=True):
    """All the launches of one kernel."""

    name: str
    signature: str
    calls: int
    ns: int
    limit: str | None
    """What held it back for most of its time. A measured profile has none, and no metrics either."""
    metrics: dict[str, float]
    longest: Launch


class Difference(Struct, frozen=True):
    figure: str
    before: str | None
    after: str | None
    change: str = ""


def kernels_of(profile: Profile) -> list[KernelSummary]:
    """In order of first launch."""
    groups = defaultdict(list)
    for launch in profile.launches:
        groups[launch.signature].append(launch)
    names, found = short_names(profile), readings(profile, EVERY_METRIC)
    return [
        KernelSummary(
            names[signature],
            signature,
            len(launches),
            sum(launch.ns for launch in launches),
            _limit(launches),
            {reading.metric.name: reading.mean for reading in found.get(signature, ())},
            max(launches, key=lambda launch: launch.ns),
        )
        for signature, launches in groups.items()
    ]


def pairs(
    before: list[KernelSummary], after: list[KernelSummary]
) -> list[tuple[KernelSummary | None, KernelSummary | None]]:
    """Matches kernels by signature, then by name, and those that remain by their order of launch."""
    partners: dict[str, KernelSummary] = {}
    free = list(after)
    keys: list[Callable[[KernelSummary], object]] = [lambda k: k.signature, lambda k: k.longest.kernel, lambda _: None]
    for key in keys:
        for old in before:
            if old.signature not in partners and (new := next((k for k in free if key(k) == key(old)), None)):
                partners[old.signature] = new
                free.remove(new)
    return [*((old, partners.get(old.signature)) for old in before), *((None, new) for new in free)]


def differences(before: Profile, after: Profile) -> list[tuple[str, list[Difference]]]:
    """A titled group for the whole program, then one for each pair of kernels."""
    whole = [
        _times("time in kernels", *(sum(launch.ns for launch in p.launches) for p in (before, after))),
        _times("time in copies", *(sum(copy.ns for copy in p.copies) for p in (before, after))),
        Difference("bytes copied", _bytes_copied(before), _bytes_copied(after)),
    ]
    matched = pairs(kernels_of(before), kernels_of(after))
    return [("Whole program", whole), *((_title(old, new), list(_differences(old, new))) for old, new in matched)]


def diff_lines(before: Profile, after: Profile, style: Style) -> list[str]:
    groups = differences(before, after)
    rows = [(title, d.figure, d.before, d.after, d.change) for title, group in groups for d in group]
    if style.csv:
        return table_lines(Table(DIFFERENCES, [("", "figures", origin(before), origin(after), ""), *rows]), style)
    heading, *body = table_lines(Table(DIFFERENCES, rows), style)
    lines = [f"{side}: {one_line(' '.join(p.command))} ({origin(p)})" for side, p in (("A", before), ("B", after))]
    if "measured" in (before.source, after.source):
        lines.append("A measured profile holds times alone, so its limits and metrics are absent.")
    lines += ["", heading]
    remaining = iter(body)
    for title, group in groups:
        lines += [one_line(title), *(next(remaining) for _ in group)]
    return lines


def devices_table(profiles: Sequence[Profile]) -> Table:
    """Each kernel, then the copies, on each device. `Relative` is the average call over the fastest device's."""
    groups: dict[str, list[tuple[Profile, int, int, float | None, str | None]]] = defaultdict(list)
    for profile in profiles:
        for k in kernels_of(profile):
            groups[k.name].append((profile, k.calls, k.ns, k.metrics.get("achieved_occupancy"), k.limit))
    for profile in profiles:
        if copies := profile.copies:
            groups["[copies]"].append((profile, len(copies), sum(copy.ns for copy in copies), None, None))
    rows = []
    for name, group in groups.items():
        fastest = min(ns / calls for _, calls, ns, _, _ in group) or 1
        for profile, calls, ns, *causes in group:
            standing = origin(profile).removeprefix(f"{one_line(profile.device)}, ")
            rows.append((name, profile.device, calls, ns, ns / calls, f"{ns / calls / fastest:.2f}", *causes, standing))
    return Table(ACROSS_DEVICES, rows)


def _bytes_copied(profile: Profile) -> str:
    return format_size(sum(copy.bytes for copy in profile.copies))


def _limit(launches: list[Launch]) -> str | None:
    held: Counter[Bottleneck] = Counter()
    for launch in launches:
        if launch.analysis and (limits := launch.analysis.limits):
            held[max(limits, key=limits.__getitem__)] += launch.ns
    return LABELS[held.most_common(1)[0][0]] if held else None


def _title(old: KernelSummary | None, new: KernelSummary | None) -> str:
    names = " -> ".join(dict.fromkeys(kernel.name for kernel in (old, new) if kernel))
    return names if old and new else f"{names} (only in {'A' if old else 'B'})"


def _differences(old: KernelSummary | None, new: KernelSummary | None) -> Iterator[Difference]:
    """The time and the limit always, and the rest where it differs."""
    yield _times("time per call", *(kernel.ns / kernel.calls if kernel else None for kernel in (old, new)))
    yield Difference("limited by", old.limit if old else None, new.limit if new else None)
    if old and new:
        before, after = _figures(old), _figures(new)
        yield from (
            Difference(name, text, after[name]) for name, text in before.items() if after.get(name, text) != text
        )


def _figures(kernel: KernelSummary) -> dict[str, str]:
    launch = kernel.longest
    return {
        "calls": str(kernel.calls),
        "grid": "({} {} {})".format(*launch.grid),
        "block": "({} {} {})".format(*launch.block),
        "registers" + (" (estimated)" if launch.analysis else ""): str(launch.registers),
        "shared memory": format_size(launch.static_shared + launch.dynamic_shared),
    } | {name: METRICS[name].write(value) for name, value in kernel.metrics.items()}


def _times(figure: str, before: float | None, after: float | None) -> Difference:
    change = ""
    if before and after:
        factor = f"{max(before, after) / min(before, after):.2f}"
        change = "the same" if factor == "1.00" else f"{factor}x {'faster' if after < before else 'slower'}"
    old, new = (None if ns is None else format_time(ns) for ns in (before, after))
    return Difference(figure, old, new, change)
