"""Rules about how the host's code copies."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from gputui.kinds import AdviceKind
from gputui.problem import Place
from gputui.profile.profile import Activity, Copy, Gpu, Profile
from gputui.reports.advice.spelling import api_of, spelling_for
from gputui.reports.advice.value import Advice
from gputui.reports.units import counted, format_time

WORTH_PINNING, A_LOOP = 4, 8
LARGE_COPY = 1 << 20
SMALL_COPY = 1 << 16


def copy_advice(profile: Profile) -> Iterator[Advice]:
    """A copy is blamed once, by the first rule that fits it."""
    lines: dict[Place | None, list[Copy]] = defaultdict(list)
    for copy in profile.copies:
        if copy.direction in ("HtoD", "DtoH"):
            lines[copy.place].append(copy)
    launching = {launch.place for launch in profile.launches}
    kernels_ns = sum(launch.ns for launch in profile.launches)
    found, implicit, others = [], [], []
    for place, copies in lines.items():
        if place in launching and api_of(copies[0]) == "Numba" and any(copy.direction == "DtoH" for copy in copies):
            implicit.append(copies)
        elif advice := _copies_in_a_loop(copies, profile):
            found.append(advice)
        else:
            others += copies
    if implicit:
        found.append(_implicit_copies(implicit))
    yield from (advice for advice in found if advice.gain > kernels_ns / 10)
    yield from _pageable_copies(others, kernels_ns, profile.gpu)


def _cost(works: Sequence[Activity]) -> int:
    return sum(work.timers.synced or work.ns for work in works)


def _size(copies: Sequence[Copy]) -> str:
    size = sum(copy.bytes for copy in copies)
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else counted(size, "byte")


def _implicit_copies(lines: list[list[Copy]]) -> Advice:
    copies = [copy for line in sorted(lines, key=_cost, reverse=True) for copy in line]
    now = _cost(copies)
    return Advice(
        kind=AdviceKind.IMPLICIT_COPIES,
        title="Implicit copies",
        evidence="Each NumPy array that is passed to a kernel is copied to the GPU and back, needed or not: "
        f"{len(copies):,} copies, {_size(copies)} in all.",
        remedy="Send inputs once with cuda.to_device, make outputs with cuda.device_array, and fetch only the results.",
        place=copies[0].place,
        now=now,
        gain=now,
    )


def _copies_in_a_loop(copies: list[Copy], profile: Profile) -> Advice | None:
    """Chunks in streams are a pipeline, and a helper that serves different kernels or sizes is no loop."""
    if len(copies) < A_LOOP or len({(copy.stream, copy.bytes) for copy in copies}) > 1 or copies[0].pinned:
        return None
    first, last = copies[0], copies[-1]
    between = [each for each in profile.launches if first.correlation < each.correlation < last.correlation]
    if between and len({(each.signature, each.grid, each.block) for each in between}) > len(copies) / 4:
        return None
    if not between and first.bytes > SMALL_COPY:
        return None
    return Advice(
        kind=AdviceKind.COPIES_IN_A_LOOP,
        title="Copies in a loop",
        evidence=f"This line copies {_size([first])} to the {'GPU' if first.direction == 'HtoD' else 'host'} "
        f"{len(copies):,} times, and each copy has a fixed cost and holds up the host.",
        remedy="Keep the data on the GPU between launches, and copy before and after the loop. If the host must "
        "look, let it look less often."
        if between
        else "Gather the pieces in one array, and copy that once.",
        place=first.place,
        now=_cost(copies),
        best=_cost([first]),
        gain=_cost(copies[1:]),
    )


def _pageable_copies(copies: list[Copy], kernels_ns: int, gpu: Gpu) -> Iterator[Advice]:
    """Pinning costs more than one copy saves, so a gain is promised only for what is copied again and again."""
    large = [copy for copy in copies if not copy.pinned and copy.bytes >= LARGE_COPY]
    now = _cost(large)
    if not kernels_ns or now < 2 * kernels_ns or any(copy.pinned for copy in copies):
        return
    repeats = Counter((copy.place, copy.bytes) for copy in large)
    repeated = [copy for copy in large if repeats[copy.place, copy.bytes] >= WORTH_PINNING and gpu.bus_rate]
    best = now - max(0, _cost(repeated) - sum(copy.bytes / gpu.bus_rate for copy in repeated))
    place = max(large, key=lambda copy: copy.ns).place
    yield Advice(
        kind=AdviceKind.PAGEABLE_COPIES,
        title="Copy calls outweigh the kernels",
        evidence=f"The calls that copy {_size(large)} of pageable memory hold the host for {format_time(now)}, and all "
        f"the kernels take {format_time(kernels_ns)}. The GPU copies for {format_time(sum(each.ns for each in large))} "
        "of that. The rest is overhead, as the driver passes such memory through a buffer of its own.",
        remedy="Do more on the GPU for each byte that you move. A buffer that is copied many times is worth pinning, "
        f"with {spelling_for(large[0]).pinned_memory}.",
        place=place,
        now=now,
        best=best,
        gain=now - best,
    )
