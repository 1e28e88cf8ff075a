"""The elements that a step is about to read and write, drawn."""

from collections.abc import Iterator

from textual.content import Content

from gputui.files.text import one_line
from gputui.profile.stepping import ROW, Access, Step
from gputui.tui.drawing import BAD, FAINT, heading, note
from gputui.tui.panes.stepper.drawings import cell_of, grid, marked, marks_of
from gputui.tui.panes.warp.drawings import spans

VERBS = {"load": "reads", "store": "writes", "atomic": "updates"}
MOST_ACCESSES, MOST_ROWS = 6, 4


def accesses(step: Step, width: int) -> Iterator[Content]:
    """Those that miss their array come first."""
    for access in sorted(step.accesses, key=lambda access: not access.strays)[:MOST_ACCESSES]:
        name, strays = one_line(access.array), access.strays
        yield heading(f"Next it {VERBS[access.verb]} {name}", f"each lane's element, of {access.length:,}")
        if strays:
            lanes = f"Lane{'s' * (len(strays) > 1)} {spans(strays)}"
            yield Content.styled(f"✖ {lanes}: outside {name}, which ends at {access.length - 1:,}.", f"bold {BAD}")
        cells = [
            ("- ", FAINT) if at is None else (f"{at}✖", f"bold {BAD}") if lane in strays else (f"{at} ", "")
            for lane, at in enumerate(access.elements)
        ]
        yield from grid(cells, 0, width)
        yield from _on_the_array(access, width)
    if len(step.accesses) > MOST_ACCESSES:
        yield note(f"{len(step.accesses) - MOST_ACCESSES} more on this line.")


def _on_the_array(access: Access, width: int) -> Iterator[Content]:
    marks, starts = marks_of([access]), [at for at in access.values if at % ROW == 0]
    shown = starts[-MOST_ROWS:] if access.strays and max(marks) >= access.length else starts[:MOST_ROWS]
    cells = {at: marked(cell_of(value, False), marks.get(at)) for at, value in access.values.items()}
    widest = max((len(text) + 1 for text, _ in cells.values()), default=0)
    labels = [f"{one_line(access.array)[:12]}[{start}]" for start in shown]
    for start, label in zip(shown, labels, strict=True):
        row = (cells.get(at, ("✖ " if at in marks else "", BAD)) for at in range(start, start + ROW))
        yield Content.assemble(
            note(f"{label:>{len(labels[-1])}} │"), *((text.rjust(widest), style) for text, style in row)
        ).truncate(width, ellipsis=True)
    if len(starts) > MOST_ROWS:
        yield note(f"It touches {len(starts) - MOST_ROWS} more such rows.")
