"""One step of a warp, drawn: its variables, its block's shared memory, and the other warps."""

import struct
from collections.abc import Iterator, Sequence
from math import prod

from textual.content import Content

from gputui.files.text import one_line
from gputui.profile.constants import WARP_SIZE
from gputui.profile.stepping import Number, SharedArray, Step, Steps
from gputui.tui.drawing import FAINT, GOOD, MUTED, NOTED, heading, note, rows_of
from gputui.tui.panes.warp.drawings import mask, spans

PAGE = 128
"""Elements of each shared array that are in view at once."""
CHANGED = f"bold {NOTED} on $warning 20%"
LABEL = 7
STATES = {"ready": ("●", GOOD), "waiting": ("‖", NOTED), "finished": ("✓", MUTED)}
Cell = tuple[str, str]
"""A value's text, ending in its mark, and its style."""


def moment(steps: Steps, at: int, changed: list[str], remark: str, width: int) -> Iterator[Content]:
    step, (across, down, _) = steps.steps[at - steps.first], steps.grid
    index = (steps.block_number % across, steps.block_number // across % down, steps.block_number // across // down)
    threads = f"threads {steps.warp * WARP_SIZE}-{min(prod(steps.block), (steps.warp + 1) * WARP_SIZE) - 1}"
    yield heading(one_line(steps.kernel), f"modelled launch {steps.launch}, block {index}, {threads}")
    yield heading(f"Before line {step.place.line}", f"step {at + 1:,}, {step.lanes.bit_count()} of {WARP_SIZE} active")
    yield from mask(step.lanes, width)
    if remark:
        yield Content.styled(remark, NOTED)
    else:
        yield Content.assemble(("Just changed: ", MUTED), (", ".join(changed), NOTED) if changed else "nothing")


def warps(step: Step, own: int, width: int) -> Iterator[Content]:
    waiting = [number for number, warp in enumerate(step.warps) if warp.state == "waiting"]
    yield heading("Warps", "● ready  ‖ at a barrier  ✓ finished")
    cells = [
        (f"{number:>2}{STATES[warp.state][0]} ", STATES[warp.state][1] + (" bold underline" if number == own else ""))
        for number, warp in enumerate(step.warps)
    ]
    yield from (Content.assemble(*row) for row in rows_of(cells, 16 if width >= 64 else 8))
    for line in sorted({step.warps[number].line for number in waiting}):
        here = spans(number for number in waiting if step.warps[number].line == line)
        yield Content.styled(f"Waiting at the barrier on line {line}: {here}", NOTED)


def changed_names(step: Step, before: Step | None) -> list[str]:
    variables = [name for name in step.variables if any(_changes(name, step, before))]
    arrays = [name for name, array in step.shared.items() if before and before.shared.get(name, array) != array]
    return [one_line(name) for name in (*variables, *arrays)]


def variables(step: Step, before: Step | None, width: int) -> Iterator[Content]:
    yield heading("Variables", "by lane; * just changed, (idle lane)" if step.variables else "none yet")
    for name, values in step.variables.items():
        changes = _changes(name, step, before)
        title = Content.styled(one_line(name), "bold")
        if len(set(map(repr, values))) == 1 and len(set(changes)) == 1:
            yield Content.assemble(title, " = ", _cell(values[0], changes[0]), (" in every lane", MUTED))
            continue
        yield title
        cells = [_cell(value, changes[lane], bool(step.lanes >> lane & 1)) for lane, value in enumerate(values)]
        yield from _grid(cells, 0, width)


def shared(step: Step, before: Step | None, page: int, width: int) -> Iterator[Content]:
    for name, array in step.shared.items():
        size, count = struct.calcsize(array.code), length(array)
        first = min(page, max(0, count - 1) // PAGE) * PAGE
        indices = range(first, min(count, first + PAGE))
        old = before.shared.get(name, array).data if before else array.data
        cells = []
        for index in indices:
            element = slice(index * size, (index + 1) * size)
            cells.append(_cell(struct.unpack(array.code, array.data[element])[0], array.data[element] != old[element]))
        kind = "elements" if name == "shared" else "shared,"  # That is what an array with no name is called.
        yield heading(one_line(name), f"{kind} {first:,} to {indices.stop - 1:,} of {count:,}" if count else "empty")
        yield from _grid(cells, first, width)


def length(array: SharedArray) -> int:
    return len(array.data) // struct.calcsize(array.code)


def first_changed_page(step: Step, before: Step | None) -> int | None:
    for name, array in step.shared.items():
        old, size = before.shared.get(name, array).data if before else array.data, PAGE * struct.calcsize(array.code)
        for start in range(0, len(old), size):
            if array.data[start : start + size] != old[start : start + size]:
                return start // size
    return None


def _changes(name: str, step: Step, before: Step | None) -> list[bool]:
    """Compares spellings, since a NaN differs from itself."""
    values = step.variables[name]
    old = before.variables.get(name, (None,) * len(values)) if before else values
    return [new is not None and repr(new) != repr(was) for new, was in zip(values, old, strict=True)]


def _cell(value: Number | None, is_changed: bool, is_active: bool = True) -> Cell:
    if value is None:
        return "- ", FAINT
    text = f"{value:.6g}" if isinstance(value, float) else str(value)
    text = text if is_active else f"({text})"
    return (f"{text}*", CHANGED) if is_changed else (f"{text} ", "" if is_active else MUTED)


def _grid(cells: Sequence[Cell], first: int, width: int) -> Iterator[Content]:
    """Rows hold a power of two, so that they line up with warps and tiles."""
    widest = max((len(text) for text, _ in cells), default=0) + 1
    across = next((count for count in (WARP_SIZE, 16, 8, 4, 2) if count * widest <= width - LABEL), 1)
    for number, row in enumerate(rows_of(cells, across)):
        label = note(f"{first + number * across:>{LABEL - 2}} │")
        yield Content.assemble(label, *((text.rjust(widest), style) for text, style in row))
