"""The launches that a student can choose among, and which of them a line of source belongs to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from os.path import abspath

from gputui.files.text import one_line
from gputui.profile.analysis import Line
from gputui.profile.profile import Dim3, Launch, Profile
from gputui.reports.labels import short_names

MOST_SHAPES = 20
"""The most configurations of one kernel. A loop that shrinks its grid would otherwise bury the other kernels."""


@dataclass(frozen=True, eq=False)
class Choice:
    """One kernel at one shape."""

    name: str
    launch: Launch
    """The longest."""
    calls: int
    ns: int
    lines: dict[int, Line]
    """Those in the file that is being edited."""

    @property
    def label(self) -> str:
        shape = "" if self.launch.is_estimate else f"<<<{extent(self.launch.grid)}, {extent(self.launch.block)}>>>"
        return f"{self.name}{shape}  {self.calls:,} launch{'' if self.calls == 1 else 'es'}"


def extent(size: Dim3) -> str:
    return "x".join(map(str, size[: 3 if size[2] > 1 else 2 if size[1] > 1 else 1]))


def choices(profile: Profile, path: str) -> list[Choice]:
    """The costliest is first."""
    kernels: dict[str, dict[object, list[Launch]]] = defaultdict(lambda: defaultdict(list))
    for launch in (*profile.launches, *profile.device_launches):
        kernels[launch.signature][launch.grid, launch.block, launch.dynamic_shared].append(launch)
    names, found = short_names(profile), []
    for signature, shapes in kernels.items():
        for launches in sorted(shapes.values(), key=_total, reverse=True)[:MOST_SHAPES]:
            longest = max(launches, key=lambda launch: launch.ns)
            name = one_line(names[signature])
            found.append(Choice(name, longest, len(launches), _total(launches), _lines(longest, abspath(path))))
    return sorted(found, key=lambda choice: -choice.ns)


def owners(among: Sequence[Choice], line: int) -> list[Choice]:
    """The kernels that run this line, or else are launched from it, or else lie closest around it."""
    if running := [each for each in among if line in each.lines]:
        return running
    if launched := [each for each in among if each.launch.place and each.launch.place.line == line]:
        return launched
    around = [each for each in among if each.lines and min(each.lines) < line < max(each.lines)]
    return sorted(around, key=lambda each: min(abs(number - line) for number in each.lines))[:1]


def _total(launches: list[Launch]) -> int:
    return sum(launch.ns for launch in launches)


def _lines(launch: Launch, path: str) -> dict[int, Line]:
    lines = launch.analysis.lines if launch.analysis else ()
    return {line.place.line: line for line in lines if abspath(line.place.file) == path}
