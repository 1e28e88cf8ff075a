"""nvprof's tables of metrics and events, and the lists of them."""

import textwrap
from collections.abc import Iterable, Sequence

from gputui.files.text import one_line
from gputui.profile.profile import Profile
from gputui.reports.metrics import Metric
from gputui.reports.nvprof.times import WHERE, device_label, where
from gputui.reports.readings import MetricRequest, Reading, launch_values, metrics_of, readings
from gputui.reports.table import Column, Style, Table, table_lines

HELP_WIDTH = 120
WHOSE = (Column("Device", "text", only="csv"), Column("Kernel", "text", only="csv"))
SPREAD = tuple(Column(heading, "figure", 12) for heading in ("Min", "Max", "Avg"))
INVOCATIONS = Column("Invocations", "figure", 11)
COLUMNS = {
    "metric": (*WHOSE, INVOCATIONS, Column("Metric Name", "text", 42), Column("Metric Description", "text"), *SPREAD),
    "event": (*WHOSE, INVOCATIONS, Column("Event Name", "text", 42), *SPREAD, Column("Total", "figure", 12)),
}


def counter_lines(profile: Profile, what: str, requests: Sequence[MetricRequest], style: Style) -> list[str]:
    """A row for each kernel and metric. Empty if no launch was covered."""
    kernels, device = readings(profile, requests), device_label(profile)
    rows = [(device, kernel, *_cells(what, reading)) for kernel, found in kernels.items() for reading in found]
    if not rows:
        return []
    heading, *body = table_lines(Table(COLUMNS[what], rows), style)
    if style.csv:
        return [heading, *body]
    lines, remaining = [heading, f'Device "{one_line(device)}"'], iter(body)
    for kernel, found in kernels.items():
        lines += [f"    Kernel: {one_line(kernel)}", *(next(remaining) for _ in found)]
    return lines


def counter_trace_lines(profile: Profile, requests: Sequence[MetricRequest], style: Style) -> list[str]:
    """A row for each launch, and a column for each metric. Empty if no launch was covered."""
    metrics = metrics_of(requests)
    columns = [*WHERE, Column("Kernel", "text"), *(Column(name, "figure") for name in metrics)]
    rows, written = [], {}
    for launch, values in launch_values(profile, requests):
        if id(values) not in written:
            written[id(values)] = [m.write(values[name]) if name in values else None for name, m in metrics.items()]
        rows.append((*where(profile, launch.stream, style), launch.signature, *written[id(values)]))
    return table_lines(Table(columns, rows), style) if rows else []


def query_lines(what: str, metrics: Iterable[Metric]) -> list[str]:
    lines = [f"Available {what.title()}s:", f"{'Name':>38}   Description"]
    indent = " " * 41
    for metric in metrics:
        first = f"{metric.name:>37}:   "
        lines += ["", *textwrap.wrap(metric.help, HELP_WIDTH, initial_indent=first, subsequent_indent=indent)]
        if metric.nsight:
            lines.append(f"{indent}Nsight Compute: {metric.nsight}")
    return lines


def _cells(what: str, reading: Reading) -> tuple[object, ...]:
    metric, values = reading.metric, reading.values
    spread = map(metric.write, (min(values), max(values), reading.mean))
    if what == "event":
        return len(values), metric.name, *spread, metric.write(sum(values))
    return len(values), metric.name, metric.label, *spread
