"""A warp's lanes, drawn onto the memory that they touch."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from textual.content import Content

from gputui.profile.analysis import Line, Request
from gputui.profile.constants import LINE_BYTES, SECTOR_BYTES, WARP_SIZE, WORD_BYTES
from gputui.reports.units import counted
from gputui.tui.drawing import BAD, FAINT, GOOD, MUTED, NOTED, PLAIN, fitted, heading, note, rows_of

HALF_WARP = WARP_SIZE // 2
TALLEST_QUEUE = 6
FIRST_GENERATION, KEPLER = 1, 3
Addresses = dict[int, int]
"""The address of each active lane."""


def lanes_and_requests(line: Line, generation: int, width: int) -> Iterator[Content]:
    if active := line.lanes.bit_count():
        threads, warps = line.counters.thread_instructions, line.counters.warp_instructions
        mean = min(WARP_SIZE, threads / warps) if warps else active
        remark = f"{active} of {WARP_SIZE} active here, {mean:.3g} on average; {line.share:.0%} of the kernel's time"
        yield heading("Lanes", remark, GOOD if active == WARP_SIZE else NOTED)
        yield from mask(line.lanes, width)
    # The costliest goes first, since a small screen has room for only one.
    for asked in sorted(dict.fromkeys(line.requests), key=lambda asked: -max(asked.sectors, asked.passes)):
        yield Content()
        yield from request(asked, generation, width)
    if not line.requests:
        yield note("This line touches no memory. Press n here for the next that does.")


def mask(lanes: int, width: int) -> Iterator[Content]:
    lamp = "{} " if width >= 2 * WARP_SIZE + 4 else "{}"
    lamps = [(lamp.format("●"), GOOD) if lanes >> lane & 1 else (lamp.format("○"), MUTED) for lane in range(WARP_SIZE)]
    yield Content(" ").join(Content.assemble(*eight) for eight in rows_of(lamps, 8))
    yield note(" ".join(str(lane).ljust(8 * len(lamp.format("●"))) for lane in range(0, WARP_SIZE, 8)).rstrip())


def request(asked: Request, generation: int, width: int) -> Iterator[Content]:
    addresses = {lane: offset for lane, offset in enumerate(asked.offsets) if offset is not None}
    if addresses:
        draw = {"global": _sectors, "shared": _banks}.get(asked.space, _by_address)
        yield from draw(asked, addresses, generation, width)


def spans(lanes: Iterable[int]) -> str:
    """Such as `0-7,16`."""
    runs = [[lane for _, lane in run] for _, run in groupby(enumerate(sorted(lanes)), lambda each: each[1] - each[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _title(asked: Request, is_good: bool, verdict: str) -> Content:
    mark, style = ("✓", GOOD) if is_good else ("✗", BAD)
    return heading(f"{asked.space.capitalize()} {asked.access}", f"{mark} {verdict}", style)


def _passes(count: int) -> str:
    return f"{count} pass{'' if count == 1 else 'es'}"


def _stride(asked: Request, addresses: Addresses) -> str:
    steps = {after - before for before, after in pairwise(addresses.values())}
    size = f"{counted(asked.size, 'byte')} a lane"
    if len(steps) != 1:
        return f"{size}."
    step = abs(steps.pop())
    return f"{size}, {counted(step, 'byte')} apart." if step else f"{size}, all at one address."


def _sectors(asked: Request, addresses: Addresses, generation: int, width: int) -> Iterator[Content]:
    used = {byte for offset in addresses.values() for byte in range(offset, offset + asked.size)}
    lanes: dict[int, set[int]] = defaultdict(set)
    for lane, offset in addresses.items():
        for byte in range(offset, offset + asked.size):
            lanes[byte // SECTOR_BYTES].add(lane)
    moved, fewest = max(asked.sectors, len(lanes)), -(-len(used) // SECTOR_BYTES)
    verdict = (
        f"coalesced: {counted(moved, 'sector')}" if moved == fewest else f"{moved} sectors where {fewest} would do"
    )
    yield _title(asked, moved == fewest, f"{verdict}, {len(used) / (moved * SECTOR_BYTES):.0%} of the bytes used")
    for row in rows_of(sorted(lanes), 8 if width >= 72 else 4):
        boxes = []
        for sector in row:
            for word in range(sector * SECTOR_BYTES, (sector + 1) * SECTOR_BYTES, WORD_BYTES):
                count = len(used.intersection(range(word, word + WORD_BYTES)))
                boxes.append(("█" if count == WORD_BYTES else "▌", PLAIN) if count else ("░", BAD))
            boxes.append((" " if sector + 1 in lanes or sector == max(lanes) else "⋯", MUTED))
        yield Content.assemble(*boxes)
        yield Content(" ".join(fitted(spans(lanes[sector]), 8) for sector in row))
    yield note(f"{_stride(asked, addresses)} █ used, ░ wasted, ⋯ a gap; lanes below.")
    if moved > len(lanes):
        yield note(f"They touch {counted(len(lanes), 'sector')}, but this GPU moves memory in larger pieces.")


def _banks(asked: Request, addresses: Addresses, generation: int, width: int) -> Iterator[Content]:
    banks = HALF_WARP if generation == FIRST_GENERATION else WARP_SIZE
    together = _served_together(asked, addresses, generation)
    groups = [dict(group) for _, group in groupby(addresses.items(), lambda each: each[0] // together)]
    fewest = len(groups) * (max(1, asked.size // WORD_BYTES) if generation == FIRST_GENERATION else 1)
    is_good = asked.passes <= fewest
    verdict = "no conflict" if is_good else f"{asked.passes / fewest:.3g}-way conflict"
    yield _title(asked, is_good, f"{verdict}: {_passes(asked.passes)} through {banks} banks")
    for group in groups:
        if len(groups) > 1:
            yield note(f"Lanes {spans(group)} go together:")
        queues = _queues(asked, group, banks, generation, merges=asked.access != "atomic" or is_good)
        for row in rows_of(range(banks), banks if width >= 4 * banks + 5 else HALF_WARP if width >= 69 else 8):
            yield from _stacks(row, queues)
    yield note(f"{_stride(asked, addresses)} Stacked lanes queue; + share a word.")


def _served_together(asked: Request, addresses: Addresses, generation: int) -> int:
    if generation == FIRST_GENERATION:
        return HALF_WARP
    if generation == KEPLER:
        return HALF_WARP if asked.size > 8 else WARP_SIZE
    paired = any(all(addresses.get(lane ^ bit, at) == at for lane, at in addresses.items()) for bit in (1, 2))
    return min(WARP_SIZE, max(1, LINE_BYTES // asked.size) * (2 if paired else 1))


def _queues(asked: Request, group: Addresses, banks: int, generation: int, merges: bool) -> dict[int, list[list[int]]]:
    """For each bank, the lanes that it serves in each pass."""
    turns: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for lane, offset in group.items():
        for word in range(offset // WORD_BYTES, (offset + asked.size - 1) // WORD_BYTES + 1):
            row = word // banks // (2 if generation == KEPLER else 1)  # Kepler's banks are two words wide.
            turns[word % banks][row if merges else lane].append(lane)
    return {bank: list(queue.values()) for bank, queue in turns.items()}


def _stacks(banks: Sequence[int], queues: dict[int, list[list[int]]]) -> Iterator[Content]:
    height = min(TALLEST_QUEUE, max(len(queues.get(bank, ())) for bank in banks))
    for level in reversed(range(height)):
        cells = (_turn(queues.get(bank, []), level) for bank in banks)
        yield Content.assemble(("     " if level else "lane ", MUTED), *cells)
    yield Content.assemble(("bank ", MUTED), *((f"{bank:^3} ", MUTED if bank in queues else FAINT) for bank in banks))


def _turn(queue: list[list[int]], level: int) -> Content:
    if level >= len(queue):
        return Content("    ")
    if level == TALLEST_QUEUE - 1 and len(queue) > TALLEST_QUEUE:
        return Content.styled(f"↑{len(queue) - level:<3}", f"bold {BAD}")
    lanes = queue[level]
    label = f"{lanes[0]}{'+' if lanes[1:] else ''}"
    return Content.assemble((f"{label:^3}", f"{BAD} on $error 25%" if level else f"{GOOD} on $success 25%"), " ")


def _by_address(asked: Request, addresses: Addresses, generation: int, width: int) -> Iterator[Content]:
    """Constant and local memory are fastest when all lanes use one index."""
    lanes = defaultdict(list)
    for lane, offset in sorted(addresses.items(), key=lambda each: each[1]):
        lanes[offset].append(lane)
    cost = _passes(asked.passes) if asked.space == "constant" else counted(asked.sectors, "sector")
    yield _title(
        asked, len(lanes) == 1, f"{counted(len(lanes), 'different place') if len(lanes) > 1 else 'one place'}: {cost}"
    )
    for row in rows_of(list(lanes), width // 9):
        yield Content.assemble(*((f"+{offset - min(lanes):<7} ", NOTED) for offset in row))
        yield Content(" ".join(fitted(spans(lanes[offset]), 8) for offset in row))
    yield note("Each address is over its lanes. This memory is fastest when all lanes use one index.")
