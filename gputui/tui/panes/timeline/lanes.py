"""A profile as lanes of items in time, searchable without walking them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from operator import attrgetter

from gputui.files.text import one_line
from gputui.profile.profile import Activity, Call, Copy, Launch, Profile, Setup
from gputui.reports.labels import copy_name
from gputui.reports.units import format_rate, format_size

Item = Launch | Copy | Call | Setup
Span = tuple[float, float]
START = attrgetter("start")
LONG_PAUSE_NS, LONG_PAUSE_FACTOR = 1_000_000, 4


class Lane:
    def __init__(self, name: str, items: Iterable[Item]) -> None:
        self.name = name
        self.items = sorted(items, key=START)
        self._reach = list(accumulate((item.start + item.ns for item in self.items), max))

    @property
    def end(self) -> int:
        return self._reach[-1]

    def within(self, start: float, end: float) -> int | None:
        """The index of an item that overlaps the span: the first that starts in it, or else one that runs into it."""
        first = bisect_left(self.items, start, key=START)
        if first < len(self.items) and self.items[first].start < end:
            return first
        running = bisect_right(self._reach, start)
        return running if running < first else None

    def nearest(self, time: float) -> int:
        after = bisect_right(self.items, time, key=START)
        around = (index for index in (after - 1, after) if 0 <= index < len(self.items))
        return min(around, key=lambda i: max(self.items[i].start - time, time - self.items[i].start - self.items[i].ns))


def lanes_of(profile: Profile) -> list[Lane]:
    """A copy is in two: its stream's, and that of the engine for its direction. Children lie under their parents."""
    streams: dict[tuple[int, int, int], list[Item]] = defaultdict(list)
    engines: dict[str, list[Item]] = defaultdict(list)
    for launch in (*profile.launches, *profile.device_launches):
        streams[launch.gpu, launch.stream, launch.depth].append(launch)
    for copy in profile.copies:
        streams[copy.gpu, copy.stream, 0].append(copy)
        engines["Memset" if copy.direction == "memset" else f"Copy {copy.direction}"].append(copy)
    is_alone = not any(gpu for gpu, _, _ in streams)

    def title(gpu: int, stream: int, depth: int) -> str:
        return f" Depth {depth}" if depth else f"Stream {stream}" if is_alone else f"GPU {gpu} s{stream}"

    lanes = [
        Lane("Host once", profile.setups),
        Lane("Host calls", profile.calls),
        *(Lane(title(*key), streams[key]) for key in sorted(streams)),
        *(Lane(name, copies) for name, copies in engines.items()),
    ]
    return [lane for lane in lanes if lane.items]


def span_of(works: list[Activity]) -> Span:
    """From the first call to the last end."""
    first = min(works, key=START)
    return first.start - (first.timers.starts or 0), max(work.start + work.ns for work in works)


def busiest_burst(works: list[Activity]) -> list[Activity]:
    """Compiling and host code leave pauses beside which all the work is a sliver. This is the best part between two."""
    long_pause = max(LONG_PAUSE_NS, LONG_PAUSE_FACTOR * sum(work.ns for work in works))
    bursts: list[list[Activity]] = []
    busy_until = 0
    for work in sorted(works, key=START):
        if not bursts or work.start - busy_until > long_pause:
            bursts.append([])
        bursts[-1].append(work)
        busy_until = max(busy_until, work.start + work.ns)
    return max(bursts, key=lambda burst: (sum(w.ns for w in burst if isinstance(w, Launch)), sum(w.ns for w in burst)))


def name_of(item: Item) -> str:
    if isinstance(item, Copy):
        return copy_name(item)
    return one_line(item.kernel if isinstance(item, Launch) else item.name if isinstance(item, Call) else item.what)


def facts_of(item: Item) -> str:
    if isinstance(item, Launch) and item.is_estimate:
        return f"an estimate for {item.library}'s kernels, stream {item.stream}"
    if isinstance(item, Launch):
        shape = "grid ({} {} {}), block ({} {} {})".format(*item.grid, *item.block)
        return f"{shape}, {format_size(item.static_shared + item.dynamic_shared)} shared, stream {item.stream}"
    if isinstance(item, Copy):
        rate = f" at {format_rate(item.bytes * 1e9 / item.ns)}" if item.ns else ""
        memory = (", pinned" if item.pinned else ", pageable") if item.direction in ("HtoD", "DtoH") else ""
        return f"{format_size(item.bytes)}{rate}{memory}, stream {item.stream}"
    return "The host's time in the call, waiting included" if isinstance(item, Call) else "A cost that is paid once"
