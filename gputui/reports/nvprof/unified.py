"""nvprof's table of the moves of managed memory."""

from typing import Any

from gputui.profile.profile import Migrations, Profile
from gputui.reports.nvprof.times import device_label
from gputui.reports.table import Column, Style, Table, table_lines

COLUMNS = (
    Column("Device", "text", only="csv"),
    Column("Count", "figure", 8),
    *(Column(f"{which} Size", "size", 10) for which in ("Avg", "Min", "Max")),
    Column("Total Size", "size", 12),
    Column("Total Time", "time", 12),
    Column("Name", "name"),
)


def unified_memory_lines(profile: Profile, style: Style) -> list[str]:
    moves, device = profile.migrations, device_label(profile)
    if moves == Migrations():
        return []
    rows: list[tuple[Any, ...]] = [
        (device, each.count, each.bytes / each.count, each.smallest, each.largest, each.bytes, each.ns, name)
        for name, each in (("Host To Device", moves.to_device), ("Device To Host", moves.to_host))
        if each.count
    ]
    if moves.fault_groups:
        rows.append((device, moves.fault_groups, None, None, None, None, moves.fault_ns, "Gpu page fault groups"))
    table = table_lines(Table(COLUMNS, rows), style)
    return table if style.csv else [f'Device "{device}"', *table, f"Total CPU Page faults: {moves.host_faults}"]
