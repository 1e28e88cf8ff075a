"""One launch's limits, occupancy and waves, drawn."""

from collections.abc import Iterator
from math import prod

from textual.content import Content

from gputui.files.text import one_line
from gputui.profile.bottlenecks import EXPLANATIONS, LABELS, parts_of_time
from gputui.reports.metrics import Subject
from gputui.reports.units import counted, format_size, format_time
from gputui.tui.drawing import FAINT, MUTED, NOTED, PLAIN, bar, heading, note, rows_of

FLOOR = "starting and ending"
FLOOR_EXPLAINED = "Even an empty kernel takes this long. This one has too little work for anything else to matter."
LABEL = 24
FILLS = " ▁▂▃▄▅▆▇"


def limits(subject: Subject, width: int) -> Iterator[Content]:
    times = subject.analysis.limits
    rows = [(LABELS[limit], ns, EXPLANATIONS[limit]) for limit, ns in times.items()]
    if (floor := round(subject.launch.ns - sum(parts_of_time(times).values()))) > 0:
        rows.append((FLOOR, floor, FLOOR_EXPLAINED))
    rows.sort(key=lambda row: -row[1])
    yield heading("Limits", f"the time each part alone would need; the launch takes {format_time(subject.launch.ns)}")
    for rank, (name, ns, _) in enumerate(rows):
        yield _row(name, ns / max(1, subject.launch.ns, rows[0][1]), f"{format_time(ns):>9}", rank == 0, width)
    if rows:
        yield Content.assemble((f"Held back by {rows[0][0]}. ", f"bold {NOTED}"), rows[0][2])


def occupancy(subject: Subject, width: int) -> Iterator[Content]:
    launch, held = subject.launch, subject.analysis.occupancy
    share = held.warps_per_sm / held.max_warps_per_sm
    yield heading("Occupancy", f"{share:.0%} possible, {subject.analysis.achieved_occupancy:.0%} achieved")
    block = "█" * (held.warps_per_sm // max(1, held.blocks_per_sm))
    gap = " " if held.max_warps_per_sm + held.blocks_per_sm <= width else ""
    blocks = ((block + gap, PLAIN if number % 2 else f"{PLAIN} 70%") for number in range(held.blocks_per_sm))
    yield Content.assemble(*blocks, ("░" * (held.max_warps_per_sm - held.warps_per_sm), FAINT))
    yield note(
        f"An SM holds {counted(held.blocks_per_sm, 'block')}, filling {held.warps_per_sm} of its "
        f"{held.max_warps_per_sm} places for warps.\nThe blocks that each resource has room for:"
    )
    uses = {
        "blocks": "the SM's own limit",
        "warps": f"{counted(len(block), 'warp')} each",
        "registers": f"about {launch.registers} a thread",
        "shared memory": f"{format_size(launch.static_shared + launch.dynamic_shared)} each",
    }
    for name, room in held.caps.items():
        figure = f"{room:>4} " + (f"({uses[name]})" if name in uses else "").ljust(20)
        yield _row(one_line(name), room / max(1, *held.caps.values()), figure, room == held.blocks_per_sm, width)
    if share < 1:
        caps = " and ".join(one_line(name) for name, room in held.caps.items() if room == held.blocks_per_sm)
        yield Content.styled(f"Capped by {caps or 'the size of a block'}.", f"bold {NOTED}")


def waves(subject: Subject, width: int) -> Iterator[Content]:
    sms, per_sm = subject.gpu.sms, max(1, subject.analysis.occupancy.blocks_per_sm)
    blocks = prod(subject.launch.grid)
    full, tail = divmod(blocks, sms * per_sm)
    yield heading("Waves", f"{counted(blocks, 'block')} on {counted(sms, 'SM')}, {sms * per_sm:,} at a time")
    if full:
        yield from _wave(f"Each of waves 1 to {full:,}" if full > 1 else "Wave 1", sms * per_sm, sms, per_sm, width)
    if tail:
        yield from _wave(f"Wave {full + 1:,}", tail, sms, per_sm, width)
    idle = f" The last wave leaves {counted(sms - tail, 'SM')} idle (·)." if 0 < tail < sms else ""
    yield note(f"A tile is an SM, and is full at {counted(per_sm, 'block')}.{idle}")


def _wave(name: str, blocks: int, sms: int, per_sm: int, width: int) -> Iterator[Content]:
    each, extra = divmod(blocks, sms)
    loads = [each + (sm < extra) for sm in range(sms)]
    glyphs = [FILLS[max(1, round(7 * load / per_sm))] if load else "·" for load in loads]
    rows = -(-sms // max(1, width // 2 - 1))
    style = f"{PLAIN if each == per_sm else NOTED} on $foreground 10%"
    yield Content.assemble(f"  {name}  ", (f"{counted(blocks, 'block')}, {blocks / sms / per_sm:.0%} full", MUTED))
    for row in rows_of(glyphs, -(-sms // rows)):
        yield Content(" ").join(Content.styled(glyph, style) for glyph in row).pad_left(2)


def _row(name: str, share: float, figure: str, wins: bool, width: int) -> Content:
    label = f"{'▶' if wins else ' '} {name}".ljust(LABEL)
    drawn = bar(share, max(4, width - LABEL - len(figure)), NOTED if wins else PLAIN)
    return Content.assemble((label, "bold" if wins else ""), drawn, figure)
