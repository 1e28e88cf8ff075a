"""The marks beside the line numbers. They follow their lines through edits."""

from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from gputui.problem import Problem
from gputui.tui.drawing import percent
from gputui.tui.editor.lines import follow

T = TypeVar("T")

SIGNS = {"error": "✖", "warning": "▲", "note": "i"}
"""The gravest first."""
BARS = "▁▂▃▄▅▆▇█"
SIGNS_WIDTH, COST_WIDTH = 2, 6
HOT_SHARE = 0.25


class Cell(NamedTuple):
    text: str
    role: str = "quiet"


@dataclass
class RowMarks(Generic[T]):
    """What a run said of its lines. An edit to a line hides that, and undoing the edit brings it back."""

    by_row: dict[int, tuple[str, T]] = field(default_factory=dict)

    @classmethod
    def of(cls, by_line: dict[int, T], lines: list[str]) -> "RowMarks[T]":
        return cls({n - 1: (lines[n - 1].strip(), value) for n, value in by_line.items() if 0 < n <= len(lines)})

    def follow(self, old: list[str], new: list[str]) -> None:
        if self.by_row:
            self.by_row = {to: self.by_row[row] for row, to in follow(set(self.by_row), old, new).items()}

    def at(self, row: int, line: str) -> T | None:
        text, value = self.by_row.get(row, ("", None))
        return value if text == line.strip() else None


@dataclass
class Marks:
    breakpoints: set[int] = field(default_factory=set)
    """Rows, which count from 0."""
    costs: RowMarks[float] = field(default_factory=RowMarks)
    problems: RowMarks[Problem] = field(default_factory=RowMarks)
    step: RowMarks[bool] = field(default_factory=RowMarks)

    @property
    def width(self) -> int:
        return SIGNS_WIDTH + (COST_WIDTH if self.costs.by_row else 0)

    def follow(self, old: list[str], new: list[str]) -> None:
        if self.breakpoints:
            self.breakpoints = set(follow(self.breakpoints, old, new).values())
        for findings in (self.costs, self.problems, self.step):
            findings.follow(old, new)

    def cells(self, row: int, line: str, digits: int, current: bool) -> list[Cell]:
        problem = self.problems.at(row, line)
        sign = Cell(SIGNS[problem.severity], problem.severity) if problem else Cell(" ")
        return [
            Cell("●" if row in self.breakpoints else " ", "error"),
            Cell("▶", "step") if self.step.at(row, line) else sign,
            Cell(f"{row + 1:>{digits}}", "current" if current else "quiet"),
            _cost(self.costs.at(row, line)) if self.costs.by_row else Cell(""),
            Cell("  "),
        ]


def _cost(share: float | None) -> Cell:
    if not share:
        return Cell(" " * COST_WIDTH)
    figure = percent(share) if share < 0.995 else "all"
    bar = BARS[min(int(share * len(BARS)), len(BARS) - 1)]
    return Cell(f"{figure} {bar}".rjust(COST_WIDTH), "warning" if share >= HOT_SHARE else "cost")
