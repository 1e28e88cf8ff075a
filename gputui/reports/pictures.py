"""The timing methods and the timeline, drawn as SVG."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from html import escape

from gputui.files.text import one_line
from gputui.profile.profile import Activity, Call, Copy, Launch, Profile
from gputui.reports.labels import copy_name, origin
from gputui.reports.timing import METHODS, timings
from gputui.reports.units import format_time

WIDTH, LEFT, RIGHT, ROW, CHARACTER = 760, 170, 680, 18, 6.5
KERNEL, COPY, HOST, INK = "#1a7f37", "#bc4c00", "#6e7fb5", "#1f2328"
MOST_TIMINGS, MOST_LANES, TICKS = 3, 9, 4


def timing_methods(profile: Profile) -> str:
    """The average call of the costliest kernels and copies, each on a scale of its own."""
    shapes, y = [_text(10, ROW, f"Timing methods, average per call ({origin(profile)})", bold=True)], ROW
    for timing in sorted(timings(profile), key=lambda each: -each.calls * (each.times[0] or 0))[:MOST_TIMINGS]:
        shapes.append(_text(10, (y := y + ROW + 8), timing.name[:100], bold=True))
        bars = [(method.name, ns) for method, ns in zip(METHODS[:-1], timing.times, strict=False) if ns is not None]
        longest = max(1, *(ns for _, ns in bars))
        for number, (name, ns) in enumerate(bars):
            end = LEFT + (RIGHT - LEFT) * ns / longest
            shapes += [_text(20, (y := y + ROW), name), _bar(LEFT, end, y, HOST if number else KERNEL)]
            shapes.append(_text(end + 6, y, format_time(ns)))
    return _picture(shapes, y)


def timeline(profile: Profile) -> str:
    lanes: dict[str, list[Call | Launch | Copy]] = defaultdict(list, {"Host, in CUDA calls": [*profile.calls]})
    works: list[Launch | Copy] = [*profile.launches, *profile.copies]
    for work in sorted(works, key=lambda work: (work.gpu, work.stream)):
        lanes[f"GPU {work.gpu}, stream {work.stream}"].append(work)
    at = _without_setups(profile)
    everything = [work for lane in lanes.values() for work in lane]
    first, last = at(min(each.start for each in everything)), at(max(each.start + each.ns for each in everything))

    def x(ns: float) -> float:
        return LEFT + (RIGHT - LEFT) * (at(ns) - first) / max(1, last - first)

    title = f"Timeline{', less one-time costs' if profile.setups else ''} ({origin(profile)})"
    shapes, y = [_text(10, ROW, title, bold=True)], ROW + 4
    for name, lane in list(lanes.items())[:MOST_LANES]:
        shapes += [_text(20, (y := y + ROW + 4), name), *_lane(lane, x, y)]
    for tick in range(TICKS + 1):
        label = format_time((last - first) * tick / TICKS) if tick else "0"
        shapes.append(_text(LEFT + (RIGHT - LEFT) * tick / TICKS - 1, y + ROW, f"| {label}"))
    for number, (name, colour) in enumerate({"kernel": KERNEL, "copy": COPY}.items()):
        shapes += [_bar(20 + 70 * number, 30 + 70 * number, y + ROW, colour), _text(34 + 70 * number, y + ROW, name)]
    return _picture(shapes, y + ROW)


def _without_setups(profile: Profile) -> Callable[[float], float]:
    """Creating the context or compiling a kernel would leave no room for the rest."""
    return lambda ns: ns - sum(min(max(0, ns - setup.start), setup.ns) for setup in profile.setups)


def _lane(works: list[Call | Launch | Copy], x: Callable[[float], float], y: int) -> Iterator[str]:
    """Work that falls within a pixel that is drawn already is left out, so the picture stays small."""
    drawn = -1.0
    for work in sorted(works, key=lambda work: work.start):
        if (end := x(work.start + work.ns)) > drawn:
            start, name = x(work.start), _name_of(work)
            colour = HOST if not isinstance(work, Activity) else KERNEL if isinstance(work, Launch) else COPY
            yield _bar(start, end, y, colour)
            if end - start > CHARACTER * len(name) + 8:
                yield _text(start + 4, y, name, colour="white")
            drawn = max(end, start + 1)


def _name_of(work: Call | Launch | Copy) -> str:
    return work.name if isinstance(work, Call) else work.kernel if isinstance(work, Launch) else copy_name(work)


def _bar(start: float, end: float, y: int, colour: str) -> str:
    return f'<rect x="{start:.1f}" y="{y - 12}" width="{max(1, end - start - 0.5):.1f}" height="15" fill="{colour}"/>'


def _text(x: float, y: int, text: str, bold: bool = False, colour: str = INK) -> str:
    weight = "bold" if bold else "normal"
    return f'<text x="{x:.1f}" y="{y}" fill="{colour}" font-weight="{weight}">{escape(one_line(text))}</text>'


def _picture(shapes: list[str], last_row: int) -> str:
    size = f'width="{WIDTH}" height="{last_row + 12}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([opening, f'<rect {size} fill="white"/>', *shapes, "</svg>"])
