"""What `ncu` prints of each launch."""

import os
import re
import textwrap
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from gputui.files.text import one_line
from gputui.profile.profile import Launch, Profile
from gputui.reports.advice import advise
from gputui.reports.metrics import NSIGHT, Subject
from gputui.reports.metrics.nsight import format_figure
from gputui.reports.nsight.sections import Section
from gputui.reports.table import quoted

HEADINGS = ("Metric Name", "Metric Unit", "Metric Value")
CSV_HEADINGS = (
    *("ID", "Process ID", "Process Name", "Host Name", "Kernel Name", "Context", "Stream", "Block Size", "Grid Size"),
    *("Device", "CC", "Section Name", *HEADINGS),
)
HOST = "127.0.0.1"
LARGER_UNITS = {"ns": ("us", "ms", "s"), "byte": ("Kbyte", "Mbyte", "Gbyte", "Tbyte"), "hz": ("Khz", "Mhz", "Ghz")}
ADVICE_WIDTH = 120
Row = tuple[str, str, str]


def text_lines(profile: Profile, sections: Sequence[Section], base_units: bool, with_advice: bool) -> Iterator[str]:
    yield f"[{profile.pid}] {_process(profile)}@{HOST}"
    for launch in profile.launches:
        where = f"Context 1, Stream {launch.stream}, Device 0, CC {_capability(profile)}"
        yield f"  {_kernel_name(launch)} {launch.grid}x{launch.block}, {where}"
        for section in sections:
            rows = [HEADINGS, *_rows(profile, launch, section, base_units)]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            rule = "    " + " ".join("-" * width for width in widths)
            heading, *body = (
                f"    {name:<{widths[0]}} {unit:>{widths[1]}} {value:>{widths[2]}}" for name, unit, value in rows
            )
            yield from (f"    Section: {section.title}", rule, heading, rule, *body, rule, "")
        if with_advice:
            yield from _advice(profile, launch)


def csv_lines(profile: Profile, sections: Sequence[Section], base_units: bool) -> Iterator[str]:
    yield ",".join(map(quoted, CSV_HEADINGS))
    for number, launch in enumerate(profile.launches):
        for section in sections:
            for row in _rows(profile, launch, section, base_units):
                yield ",".join(quoted(str(cell)) for cell in (*_identity(profile, number), section.title, *row))


def raw_csv_lines(profile: Profile, sections: Sequence[Section]) -> Iterator[str]:
    """A row for each launch, and a column for each metric."""
    whole = Section("", {name: name for section in sections for name in sorted(section.rows.values())})
    first = CSV_HEADINGS[: CSV_HEADINGS.index("Section Name")]
    yield ",".join(map(quoted, (*first, *whole.rows)))
    yield ",".join(map(quoted, (*[""] * len(first), *(NSIGHT[name].unit for name in whole.rows))))
    for number, launch in enumerate(profile.launches):
        values = (value for _, _, value in _rows(profile, launch, whole, base_units=True))
        yield ",".join(quoted(str(cell)) for cell in (*_identity(profile, number), *values))


def _identity(profile: Profile, number: int) -> tuple[object, ...]:
    launch = profile.launches[number]
    names = _process(profile), HOST, _kernel_name(launch)
    return number, profile.pid, *names, 1, launch.stream, launch.block, launch.grid, 0, _capability(profile)


def _rows(profile: Profile, launch: Launch, section: Section, base_units: bool) -> Iterator[Row]:
    if launch.analysis:
        subject = Subject(launch, launch.analysis, profile.gpu)
        for label, name in section.rows.items():
            value, (unit, slash, per) = NSIGHT[name].measure(subject), NSIGHT[name].unit.partition("/")
            for larger in () if base_units else LARGER_UNITS.get(unit, ()):
                if value >= 1000:
                    value, unit = value / 1000, larger
            yield label, unit + slash + per, format_figure(round(value, 2))


def _advice(profile: Profile, launch: Launch) -> Iterator[str]:
    for advice in advise(replace(profile, launches=[launch], copies=[], clock_reads=[]))[:2]:
        where = f" ({os.path.basename(advice.place.file)}:{advice.place.line})" if advice.place else ""
        text = one_line(f"gputui: {advice.title}{where}. {advice.evidence} {advice.remedy}")
        yield from textwrap.wrap(text, ADVICE_WIDTH, initial_indent="    OPT   ", subsequent_indent=" " * 10)
        yield ""


def _kernel_name(launch: Launch) -> str:
    """Nsight writes `const float *` where nvprof has `float const*`."""
    return one_line(
        re.sub(r"(?<=[\w>])\*", " *", re.sub(r"(?<=[(,])( ?)([\w: ]+) const\*", r"\1const \2*", launch.signature))
    )


def _process(profile: Profile) -> str:
    return one_line(os.path.basename(profile.command[0]))


def _capability(profile: Profile) -> str:
    return "{}.{}".format(*profile.gpu.compute_capability)
