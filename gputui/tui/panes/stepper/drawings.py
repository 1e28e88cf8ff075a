"""One step of a warp, drawn: its variables, its block's shared memory, and the other warps."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from math import prod

from textual.content import Content

from gputui.files.text import one_line
from gputui.profile.constants import WARP_SIZE
from gputui.profile.profile import coordinates
from gputui.profile.stepping import Access, Number, SharedArray, Step, Steps
from gputui.tui.drawing import FAINT, GOOD, MUTED, NOTED, heading, note, rows_of
from gputui.tui.panes.warp.drawings import mask, spans

PAGE = 128
"""Elements of each shared array that are in view at once."""
CHANGED = f"bold {NOTED} on $warning 20%"
TILE_ROWS = 16
TOUCHED = "bold $text-accent on $accent 20%"
MARKS = {"load": "r", "store": "w", "atomic": "w"}
LABEL, TILE_LABEL = 7, 8
STATES = {"ready": ("●", GOOD), "waiting": ("‖", NOTED), "finished": ("✓", MUTED)}
Cell = tuple[str, str]
"""A value's text, ending in its mark, and its style."""


def moment(steps: Steps, at: int, changed: list[str], remark: str, width: int) -> Iterator[Content]:
    step, index = steps.steps[at - steps.first], coordinates(steps.block_number, steps.grid)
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
            yield Content.assemble(title, " = ", cell_of(values[0], changes[0]), (" in every lane", MUTED))
            continue
        yield title
        cells = [cell_of(value, changes[lane], bool(step.lanes >> lane & 1)) for lane, value in enumerate(values)]
        yield from grid(cells, 0, width)


def shared(step: Step, before: Step | None, page: int, width: int) -> Iterator[Content]:
    for name, array in step.shared.items():
        size, count, per_page = struct.calcsize(array.code), length(array), page_size(array)
        first = min(page, max(0, count - 1) // per_page) * per_page
        indices = range(first, min(count, first + per_page))
        old = before.shared.get(name, array) if before else array
        marks = marks_of(each for each in step.accesses if each.is_shared and each.array == name)
        cells = []
        for index in indices:
            value = element(array, index)
            is_changed = value is not None and repr(value) != repr(element(old, index))
            cells.append(marked(("· ", FAINT) if value is None else cell_of(value, is_changed), marks.get(index)))
        kind = "elements" if name == "shared" else "shared,"  # That is what an array with no name is called.
        extent = f"{kind} {first:,} to {indices.stop - 1:,} of {count:,}" if count else "empty"
        is_whole = not array.written or all(array.written[first * size : indices.stop * size])
        yield heading(one_line(name), extent + ("" if is_whole else "; · unwritten"))
        yield from _tile(cells, first, columns, width) if (columns := _columns(array)) else grid(cells, first, width)


def element(array: SharedArray, index: int) -> Number | None:
    """None if nothing has written it."""
    start = index * struct.calcsize(array.code)
    value: Number = struct.unpack_from(array.code, array.data, start)[0]
    return value if array.written is None or array.written[start] else None


def marks_of(accesses: Iterable[Access]) -> dict[int, str]:
    return {at: MARKS[each.verb] for each in accesses for at in each.elements if at is not None}


def marked(cell: Cell, mark: str | None) -> Cell:
    return (cell[0][:-1] + mark, TOUCHED) if mark else cell


def _columns(array: SharedArray) -> int:
    """0 unless it has rows."""
    return length(array) // prod(array.shape[:-1]) if len(array.shape) > 1 else 0


def page_size(array: SharedArray) -> int:
    return _columns(array) * TILE_ROWS or PAGE


def length(array: SharedArray) -> int:
    return len(array.data) // struct.calcsize(array.code)


def page_of_interest(step: Step, before: Step | None) -> int | None:
    """The first that the step touches, or else the first that has just changed."""
    for access in step.accesses:
        if access.is_shared and (array := step.shared.get(access.array)):
            return max(0, min(at for at in access.elements if at is not None)) // page_size(array)
    for name, array in step.shared.items():
        old = before.shared.get(name, array).data if before else array.data
        size = page_size(array) * struct.calcsize(array.code)
        for start in range(0, len(old), size):
            if array.data[start : start + size] != old[start : start + size]:
                return start // size
    return None


def _changes(name: str, step: Step, before: Step | None) -> list[bool]:
    """Compares spellings, since a NaN differs from itself."""
    values = step.variables[name]
    old = before.variables.get(name, (None,) * len(values)) if before else values
    return [new is not None and repr(new) != repr(was) for new, was in zip(values, old, strict=True)]


def cell_of(value: Number | None, is_changed: bool, is_active: bool = True) -> Cell:
    if value is None:
        return "- ", FAINT
    text = f"{value:.6g}" if isinstance(value, float) else str(value)
    text = text if is_active else f"({text})"
    return (f"{text}*", CHANGED) if is_changed else (f"{text} ", "" if is_active else MUTED)


def grid(cells: Sequence[Cell], first: int, width: int) -> Iterator[Content]:
    """Rows hold a power of two, so that they line up with warps and tiles."""
    widest = max((len(text) for text, _ in cells), default=0) + 1
    across = next((count for count in (WARP_SIZE, 16, 8, 4, 2) if count * widest <= width - LABEL), 1)
    for number, row in enumerate(rows_of(cells, across)):
        label = note(f"{first + number * across:>{LABEL - 2}} │")
        yield Content.assemble(label, *((text.rjust(widest), style) for text, style in row))


def _tile(cells: Sequence[Cell], first: int, columns: int, width: int) -> Iterator[Content]:
    """A row that is too long for the pane goes on below, from the column that its label names."""
    widest = max((len(text) for text, _ in cells), default=0)
    across = max(1, (width - TILE_LABEL) // max(1, widest))
    across = columns if across >= columns else 1 << across.bit_length() - 1
    for number, row in enumerate(rows_of(cells, columns), first // columns):
        for part, piece in enumerate(rows_of(row, across)):
            label = f"[{part * across}]" if part else f"[{number}][0]"
            yield Content.assemble(
                note(f"{label:>{TILE_LABEL - 1}}│"), *((text.rjust(widest), style) for text, style in piece)
            )
