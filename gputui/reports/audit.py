"""A modelled profile beside a measured one of the same program."""

from collections.abc import Iterator
from statistics import median

from gputui.profile.profile import Profile
from gputui.reports.comparison import kernels_of, pairs
from gputui.reports.labels import origin
from gputui.reports.table import Column, Style, Table, table_lines
from gputui.reports.timing import timings

COLUMNS = (
    Column("Calls", "figure"),
    Column("Modelled", "time", 10),
    Column("Measured", "time", 10),
    Column("Error(%)", "figure"),
    Column("Name", "name"),
    Column("Modelled on", "text", only="csv"),
    Column("Measured on", "text", only="csv"),
)
Row = tuple[int, float | None, float | None, str]


def audit_lines(modelled: Profile, measured: Profile, style: Style) -> list[str]:
    kernels = list(_kernels(modelled, measured))
    rows = [
        (calls, model, real, f"{_error(model, real):+.1f}" if model and real else None, name)
        for calls, model, real, name in (*kernels, *_copies(modelled, measured))
    ]
    table = table_lines(Table(COLUMNS, [(*row, modelled.device, measured.device) for row in rows]), style)
    if style.csv:
        return table
    lines = [f"{origin(modelled)}, against {origin(measured)}; average per call:", *table]
    if errors := [abs(_error(model, real)) for _, model, real, _ in kernels if model and real]:
        lines.append(f"The model's median error over the kernels is {median(errors):.1f}%.")
    if modelled.device != measured.device:
        lines.append("These are different GPUs. Name a closer model with --device, or make one with gputui calibrate.")
    return lines


def _error(model: float, real: float) -> float:
    return 100 * (model / real - 1)


def _kernels(modelled: Profile, measured: Profile) -> Iterator[Row]:
    for pair in pairs(kernels_of(modelled), kernels_of(measured)):
        model, real = (kernel.ns / kernel.calls if kernel else None for kernel in pair)
        if named := pair[1] or pair[0]:
            yield named.calls, model, real, named.name


def _copies(*profiles: Profile) -> Iterator[Row]:
    model, real = ({row.name: row for row in timings(each) if row.name.startswith("[CUDA")} for each in profiles)
    for name, row in (model | real).items():
        yield row.calls, model[name].times[0] if name in model else None, row.times[0] if name in real else None, name
