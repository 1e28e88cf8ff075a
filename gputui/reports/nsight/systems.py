"""The tables of `nsys stats`."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from gputui.files.text import one_line
from gputui.profile.profile import Profile
from gputui.reports.table import quoted

COPIES = {
    "HtoD": "[CUDA memcpy Host-to-Device]",
    "DtoH": "[CUDA memcpy Device-to-Host]",
    "DtoD": "[CUDA memcpy Device-to-Device]",
    "PtoP": "[CUDA memcpy Peer-to-Peer]",
    "memset": "[CUDA memset]",
}
SPREAD = ("Avg", "Med", "Min", "Max", "StdDev")
MEGABYTE = 1e6


class Report(NamedTuple):
    title: str
    count_heading: str
    name_heading: str
    samples: Callable[[Profile], Iterable[tuple[str, float]]]
    unit: str = "ns"


REPORTS = {
    "cuda_api_sum": Report(
        "CUDA API Summary", "Num Calls", "Name", lambda p: ((each.name, each.ns) for each in p.calls)
    ),
    "cuda_gpu_kern_sum": Report(
        "CUDA GPU Kernel Summary", "Instances", "Name", lambda p: ((each.signature, each.ns) for each in p.launches)
    ),
    "cuda_gpu_mem_time_sum": Report(
        "CUDA GPU MemOps Summary (by Time)",
        "Count",
        "Operation",
        lambda p: ((COPIES[each.direction], each.ns) for each in p.copies),
    ),
    "cuda_gpu_mem_size_sum": Report(
        "CUDA GPU MemOps Summary (by Size)",
        "Count",
        "Operation",
        lambda p: ((COPIES[each.direction], each.bytes / MEGABYTE) for each in p.copies),
        "MB",
    ),
}


def stats_lines(profile: Profile, names: Iterable[str], csv: bool = False) -> Iterator[str]:
    for name in names:
        report = REPORTS[name]
        if len(rows := _rows(report, profile, "" if csv else ",")) == 1:
            yield from ("", f"SKIPPED: the profile has no data for {name}.")
        elif csv:
            yield from ("", *(",".join([*figures, quoted(last)]) for *figures, last in rows))
        else:
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            rows.insert(1, ["-" * width for width in widths])
            yield from ("", f" ** {report.title} ({name}):", "")
            yield from (" " + "  ".join([*map(str.rjust, figures, widths), last]) for *figures, last in rows)


def _rows(report: Report, profile: Profile, comma: str) -> list[list[str]]:
    groups: dict[str, list[float]] = defaultdict(list)
    for name, value in report.samples(profile):
        groups[one_line(name)].append(value)
    is_time, whole = report.unit == "ns", sum(map(sum, groups.values())) or 1
    totals = ["Time (%)", "Total Time (ns)"] if is_time else ["Total (MB)"]
    rows = [[*totals, report.count_heading, *(f"{each} ({report.unit})" for each in SPREAD), report.name_heading]]
    exact, mean = (f"{{:{comma}.{places if is_time else 3}f}}".format for places in (0, 1))
    for name, values in sorted(groups.items(), key=lambda group: -sum(group[1])):
        share = [f"{100 * sum(values) / whole:.1f}"] if is_time else []
        middles = map(mean, (statistics.fmean(values), statistics.median(values)))
        deviation = mean(statistics.stdev(values) if len(values) > 1 else 0)
        rows.append(
            [
                *share,
                exact(sum(values)),
                str(len(values)),
                *middles,
                exact(min(values)),
                exact(max(values)),
                deviation,
                name,
            ]
        )
    return rows
