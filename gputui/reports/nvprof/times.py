"""nvprof's tables of times: the summary and the two traces."""

from collections import Counter, defaultdict
from operator import attrgetter
from typing import Any

from gputui.files.text import one_line
from gputui.profile.profile import Copy, Launch, Profile
from gputui.reports.labels import NO_KERNELS, copy_name
from gputui.reports.readings import CONTEXT
from gputui.reports.summary import api_calls, gpu_activities
from gputui.reports.table import Column, Style, Table, table_lines
from gputui.reports.units import counted

NO_CALLS = "No API activities were profiled."
DEVICE_CHARACTERS = 15
CHILD = "> "
"""Marks a launch from device code, once for each kernel above it."""

NAMES = (Column("Name", "name", only="text"), Column("Name", "text", only="csv"))
SPAN = (Column("Start", "time", 8), Column("Duration", "time", 10))
CORRELATION = Column("Correlation_ID", "figure", only="csv")
SUMMARY = (
    Column("Type", "text", 16, "text"),
    Column("Type", "text", only="csv"),
    Column("Time(%)", "share", 9),
    Column("Time", "time", 10),
    Column("Calls", "figure", 10),
    *(Column(heading, "time", 10) for heading in ("Avg", "Min", "Max")),
    Column("Name", "name"),
)
OF_A_LAUNCH = (
    Column("Grid Size", "text", 21, "text"),
    Column("Block Size", "text", 16, "text"),
    Column("Regs*", "figure", 10, "text"),
    Column("SSMem*", "size", 10, "text"),
    Column("DSMem*", "size", 10, "text"),
    *(Column(f"{shape} {axis}", "figure", only="csv") for shape in ("Grid", "Block") for axis in "XYZ"),
    Column("Registers Per Thread", "figure", only="csv"),
    Column("Static SMem", "size", only="csv"),
    Column("Dynamic SMem", "size", only="csv"),
)
OF_A_COPY = (
    Column("Size", "size", 10),
    Column("Throughput", "rate", 12),
    Column("SrcMemType", "text", 12),
    Column("DstMemType", "text", 12),
)
WHERE = (Column("Device", "text", 17), Column("Context", "text", 10), Column("Stream", "text", 10))
GPU_TRACE = (*SPAN, *OF_A_LAUNCH, *OF_A_COPY, *WHERE, *NAMES, CORRELATION)
API_TRACE = (*SPAN, Column("Name", "name"), CORRELATION)
LEGEND = (
    "Regs: Registers for each thread{estimated}.",
    "SSMem: Static shared memory for each block.",
    "DSMem: Dynamic shared memory for each block.",
    "SrcMemType: The kind of memory that a copy reads.",
    "DstMemType: The kind of memory that a copy or a memset writes.",
)


def device_label(profile: Profile, gpu: int = 0) -> str:
    return f"{profile.device} ({gpu})"


def where(profile: Profile, stream: int, style: Style, gpu: int = 0) -> tuple[str, str, str]:
    """Each GPU has a context of its own."""
    return device_label(profile, gpu)[: None if style.csv else DEVICE_CHARACTERS], str(CONTEXT + gpu), str(stream)


def summary_lines(profile: Profile, style: Style, gpu: bool = True, api: bool = True) -> list[str]:
    groups = {"GPU activities": gpu_activities(profile) if gpu else [], "API calls": api_calls(profile) if api else []}
    rows = [
        ("" if index else f"{group}:", group, t.share, t.ns, t.calls, t.average, t.shortest, t.longest, t.name)
        for group, totals in groups.items()
        for index, t in enumerate(totals)
    ]
    return [
        *([NO_KERNELS] if gpu and not profile.launches else []),
        *(table_lines(Table(SUMMARY, rows), style) if rows else []),
        *(_children(profile) if gpu and not style.csv else []),
        *([NO_CALLS] if api and not profile.calls else []),
    ]


def _children(profile: Profile) -> list[str]:
    parents = {launch.correlation: launch.kernel for launch in profile.launches} if profile.device_launches else {}
    families: dict[str, Counter[str]] = defaultdict(Counter)
    for child in profile.device_launches:
        families[parents.get(child.correlation, "a kernel")][child.kernel] += 1
    return [
        one_line(f"The time of {parent} includes what it launched: ")
        + one_line(", ".join(f"{name} {counted(count, 'time')}" for name, count in children.items()) + ".")
        for parent, children in families.items()
    ]


def gpu_trace_lines(profile: Profile, style: Style) -> list[str]:
    works: list[Launch | Copy] = [*profile.launches, *profile.device_launches, *profile.copies]
    if not works:
        return [NO_KERNELS]
    rows = [
        (
            work.start,
            work.ns,
            *_details(work),
            *where(profile, work.stream, style, work.gpu),
            *_names(work),
            work.correlation,
        )
        for work in sorted(works, key=attrgetter("start", "correlation"))
    ]
    estimated = ", estimated" if profile.source == "modelled" else ""
    legend = [] if style.csv else ["", *(line.format(estimated=estimated) for line in LEGEND)]
    return table_lines(Table(GPU_TRACE, rows), style) + legend


def api_trace_lines(profile: Profile, style: Style) -> list[str]:
    kernels = {launch.correlation: f" ({_names(launch)[0]})" for launch in profile.launches}
    rows = [
        (call.start, call.ns, call.name + kernels.get(call.correlation, ""), call.correlation)
        for call in sorted(profile.calls, key=attrgetter("start"))
    ]
    return table_lines(Table(API_TRACE, rows), style) if rows else [NO_CALLS]


def _names(work: Launch | Copy) -> tuple[str, str]:
    if isinstance(work, Copy):
        return copy_name(work), copy_name(work)
    return f"{CHILD * work.depth}{work.signature} [{work.correlation}]", work.signature


def _details(work: Launch | Copy) -> tuple[Any, ...]:
    """The cells for `OF_A_LAUNCH` and `OF_A_COPY`."""
    if isinstance(work, Launch) and work.is_estimate:
        return (None,) * len(OF_A_LAUNCH + OF_A_COPY)
    if isinstance(work, Launch):
        shapes = "({} {} {})".format(*work.grid), "({} {} {})".format(*work.block)
        resources = work.registers, work.static_shared, work.dynamic_shared
        return *shapes, *resources, *work.grid, *work.block, *resources, *[None] * len(OF_A_COPY)
    host = "Pinned" if work.pinned else "Pageable"
    ends = {
        "HtoD": (host, "Device"),
        "DtoH": ("Device", host),
        "DtoD": ("Device", "Device"),
        "PtoP": ("Device", "Device"),
        "memset": (None, "Device"),
    }
    rate = work.bytes * 1e9 / work.ns if work.ns else 0
    return *[None] * len(OF_A_LAUNCH), work.bytes, rate, *ends[work.direction]
