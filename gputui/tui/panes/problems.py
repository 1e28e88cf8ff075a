"""The Problems pane: compile errors and the checker's findings, each a way to its lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widgets import OptionList, Static

from gputui.files.source import Source
from gputui.files.text import one_line
from gputui.problem import Moment, Problem
from gputui.reports.diagnostic import diagnostic
from gputui.reports.units import counted
from gputui.tui.panes.pane import JumpTo, Pane

MOST_PROBLEMS = 100
SEVERITIES = ("error", "warning", "note")
INVITATION = "F4 runs the checker, which finds races and memory errors that a right answer hides."


class ProblemsPane(Pane):
    HELP = """\
Compile errors, faults and the checker's findings, errors first. Each names its kind in brackets.

**Enter** or a click goes to a problem's line. A race has two lines: choose it again for the other.
**s** runs the program to the moment when it happens, and shows that in the stepper.

**F4** runs the program under the checker. It finds races, reads of memory that was never written, accesses out of
bounds and barriers that not every thread reaches, even where the program prints the right answer.
"""
    BINDINGS: ClassVar[list[BindingType]] = [Binding("s", "step_there", "Step to it")]
    DEFAULT_CSS = """
    ProblemsPane {
        padding: 0 1;
        #verdict { height: auto; color: $text-muted; }
        OptionList, OptionList:focus {
            height: 1fr; max-height: 100%; border: none; padding: 0; background: transparent;
            background-tint: transparent;
            & > .option-list--option-highlighted { color: $foreground; background: $primary 15%; text-style: none; }
        }
    }
    """

    @dataclass
    class StepTo(Message):
        moment: Moment

    def __init__(self) -> None:
        super().__init__()
        self.problems: list[Problem] = []
        self._verdict, self._list = Static(INVITATION, id="verdict"), OptionList()
        self._visited: tuple[int, int] | None = None

    def compose(self) -> ComposeResult:
        yield from (self._verdict, self._list)

    def show_problems(self, problems: Sequence[Problem], program: Source, checked: bool = False) -> None:
        """`checked` says that the checker saw the program through to its end."""
        self.problems = sorted(problems, key=lambda problem: SEVERITIES.index(problem.severity))
        self._visited = None
        self._verdict.update(verdict(self.problems, checked))
        entries = (_entry(problem, program) for problem in self.problems[:MOST_PROBLEMS])
        self._list.set_options([option for entry in entries for option in (entry, None)])
        self._list.highlighted = 0 if problems else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "step_there" or self._moment() is not None

    def action_step_there(self) -> None:
        if moment := self._moment():
            self.post_message(self.StepTo(moment))

    def _moment(self) -> Moment | None:
        return None if (index := self._list.highlighted) is None else self.problems[index].moment

    def on_option_list_option_highlighted(self) -> None:
        self.refresh_bindings()

    def on_option_list_option_selected(self, selected: OptionList.OptionSelected) -> None:
        index = selected.option_index
        if places := list(dict.fromkeys(self.problems[index].places)):
            turn = self._visited[1] + 1 if self._visited and self._visited[0] == index else 0
            self._visited = index, turn
            self.post_message(JumpTo(places[turn % len(places)]))


def tally(problems: Sequence[Problem]) -> str:
    counts = {severity: sum(problem.severity == severity for problem in problems) for severity in SEVERITIES}
    return ", ".join(counted(count, severity) for severity, count in counts.items() if count) or "no problems"


def verdict(problems: Sequence[Problem], checked: bool) -> str:
    cut = f" The first {MOST_PROBLEMS} are listed." if len(problems) > MOST_PROBLEMS else ""
    if checked:
        return f"The checker found {tally(problems)} in this run.{cut}"
    return f"{tally(problems)}.{cut}" if problems else INVITATION


def _entry(problem: Problem, program: Source) -> Text:
    text = diagnostic(problem, program)
    return text if problem.places else text.append(f" [{one_line(problem.kind)}]", "dim")
