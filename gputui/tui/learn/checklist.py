"""A lesson's goals, and how the last check left them."""

from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from gputui.course.checking.verdict import Verdict
from gputui.course.format.labels import label
from gputui.course.learning.checklist import SIGNS, Item, headline
from gputui.files.text import printable
from gputui.tui.drawing import MUTED, Drawing

STYLES = {"met": "$text-success", "missed": "$text-error", "open": MUTED}


class GoalRows(Drawing):
    items: tuple[Item, ...] = ()

    def draw(self, width: int) -> list[Content]:
        lines: list[Content] = []
        for item in self.items:
            text = Content.styled(item.text, "bold" if item.state == "missed" else "")
            detail = Content.styled(printable(item.detail), STYLES["missed"] if item.state == "missed" else MUTED)
            together = text.cell_length + detail.cell_length + 4 <= width and "\n" not in item.detail
            parts = [Content("  ").join((text, detail))] if together else [text, *detail.split("\n")]
            rows = [row for part in parts if part for row in part.wrap(max(1, width - 2))]
            lines += [Content.assemble((f"{SIGNS[item.state]} ", STYLES[item.state]), rows[0])] if rows else []
            lines += [Content.assemble("  ", row) for row in rows[1:]]
        return lines


class Checklist(VerticalScroll):
    """`brief` is the same in a line or two, for when the lesson's column is out of sight."""

    def __init__(self) -> None:
        super().__init__(GoalRows())
        self.brief = Static(id="brief")

    def show(self, items: list[Item], verdict: Verdict | None, note: str) -> None:
        rows = self.query_one(GoalRows)
        rows.items = tuple(items)
        rows.refresh(layout=True)
        self.border_title = f"{label('Goals')}: {headline(verdict)}" if verdict else label("Goals")
        self.border_subtitle = note
        self.set_class(bool(verdict and verdict.passed), "passed")
        signs = Content("").join(Content.styled(SIGNS[item.state], STYLES[item.state]) for item in items)
        missed = next((f"{item.text}: {item.detail}" for item in items if item.state == "missed"), "")
        words = " ".join(printable(missed).split()) or (headline(verdict) if verdict else "")
        self.brief.update(
            Content.assemble(
                (f"{label('Goals')} ", "bold"), signs, (f" {note} ·" if words else f" {note}", MUTED), " ", words
            )
        )
