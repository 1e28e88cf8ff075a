"""The Warp pane's layout and keys."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList

from gputui.files.text import one_line
from gputui.profile.analysis import Line
from gputui.reports.labels import why_not_analysed
from gputui.tui.drawing import MUTED, NOTED, Figure, bar
from gputui.tui.panes.choices import Choice, choices
from gputui.tui.panes.pane import JumpTo, Pane, Report
from gputui.tui.panes.parts import Sheet
from gputui.tui.panes.picker import KernelPicker
from gputui.tui.panes.warp.drawings import lanes_and_requests

MOST_OFFERED = 12


class WarpPane(Pane):
    HELP = """\
A warp is 32 threads, its *lanes*, that run each instruction together. This is one warp on the line under the cursor.

- **Lanes**: ● ran the line and ○ sat idle. Idle lanes cost as much time as busy ones.
- **Global memory** moves in sectors of 32 bytes, however few of them are wanted. Neighbouring lanes that use
  neighbouring addresses share sectors: they are *coalesced*.
- **Shared memory** is dealt word by word over 32 banks (16 on the first GPUs). A bank serves one word at a time, so
  lanes that want different words of it queue: a *bank conflict*. `↑27` stands for 27 more turns.

Each access is the costliest that one block made there.

| Key | Does |
|---|---|
| `n`, `p` | The next or the previous line that touches memory |
| `k` | The next kernel that runs this line, if several do |
"""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "next_access(1)", "Next access"),
        Binding("p", "next_access(-1)", "Previous access"),
        Binding("k", "next_kernel", "Next kernel"),
    ]
    DEFAULT_CSS = """
    WarpPane {
        padding: 0 1;
        #costliest { height: auto; max-height: 12; margin-top: 1; text-wrap: nowrap; text-overflow: ellipsis; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._report: Report | None = None
        self._choices: list[Choice] = []
        self._chosen: Choice | None = None
        self._offered: list[Line] = []
        self._text: list[str] = []
        self._cursor = 0
        self._picker = KernelPicker()

    def compose(self) -> ComposeResult:
        with Sheet():
            yield Figure("warp")
            yield OptionList(id="costliest", compact=True)
        yield self._picker

    def on_mount(self) -> None:
        self.show(self._report)

    def show(self, report: Report | None) -> None:
        self._report = report
        self._choices = choices(report.profile, report.source.path) if report else []
        self._chosen = next((each for each in self._choices if self._chosen and each.name == self._chosen.name), None)
        self._text = report.source.text.split("\n") if report else []
        self._picker.origin.show(report)
        self._offer_costliest()
        self._redraw()

    def follow_cursor(self, line: int) -> None:
        if line != self._cursor:
            self._cursor = line
            self._redraw()

    def action_next_access(self, step: int) -> None:
        places = {at: line.place for each in self._choices for at, line in each.lines.items() if line.requests}
        if order := sorted(places, reverse=step < 0):
            number = next((number for number in order if (number - self._cursor) * step > 0), order[0])
            self.post_message(JumpTo(places[number]))
            self.follow_cursor(number)

    def action_next_kernel(self) -> None:
        if self._chosen in (here := self._here()):
            self._chosen = here[(here.index(self._chosen) + 1) % len(here)]
            self._redraw()

    @on(OptionList.OptionSelected, "#costliest")
    def _take_offer(self, event: OptionList.OptionSelected) -> None:
        place = self._offered[event.option_index].place
        self.follow_cursor(place.line)
        self.query_one(Sheet).focus()
        self.post_message(JumpTo(place))

    def on_kernel_picker_picked(self, picked: KernelPicker.Picked) -> None:
        self._chosen = picked.choice
        self._redraw()

    def _offer_costliest(self) -> None:
        costs: dict[int, float] = {}
        lines = {}
        for choice in self._choices:
            for number, line in choice.lines.items():
                if _can_be_drawn(line):
                    costs[number], lines[number] = costs.get(number, 0) + line.share * choice.ns, line
        whole = sum(choice.ns for choice in self._choices) or 1
        ranked = sorted(costs, key=lambda number: -costs[number])[:MOST_OFFERED]
        ranked = [number for number in ranked if lines[number].requests or costs[number] >= whole / 100]
        self._offered = [lines[number] for number in ranked]
        offers = self.query_one("#costliest", OptionList)
        offers.set_options(
            Content.assemble(
                f"{costs[number] / whole:>4.0%} ",
                bar(costs[number] / (costs[ranked[0]] or 1), 8, NOTED),
                self._quote(number),
            )
            for number in ranked
        )
        offers.highlighted = 0 if ranked else None

    def _here(self) -> list[Choice]:
        return [each for each in self._choices if (line := each.lines.get(self._cursor)) and _can_be_drawn(line)]

    def _redraw(self) -> None:
        here = self._here()
        self.query_one("#costliest").display = is_offering = bool(self._offered) and not here
        self.query_one(Sheet).can_focus = not is_offering
        if not (here and self._report):
            self._picker.offer([], None)
            self.query_one(Figure).show(lambda width: [Content(self._why_nothing())])
            return
        self._chosen = chosen = self._chosen if self._chosen and self._chosen in here else here[0]
        self._picker.offer(here, chosen, numbered=len(here) > 1)
        generation = self._report.profile.gpu.compute_capability[0]
        self.query_one(Figure).show(partial(self._drawing, chosen.lines[self._cursor], generation))

    def _drawing(self, line: Line, generation: int, width: int) -> Iterator[Content]:
        yield self._quote(line.place.line).truncate(width, ellipsis=True)
        yield from lanes_and_requests(line, generation, width)

    def _quote(self, number: int) -> Content:
        text = one_line(self._text[number - 1]).strip() if 0 < number <= len(self._text) else ""
        return Content.assemble((f"{number:>4}  ", MUTED), (text, "bold"))

    def _why_nothing(self) -> str:
        if self._report is None:
            return "Run the program, then put the cursor on a line of a kernel."
        if not self._choices:
            return "No kernel was launched."
        if not any(choice.launch.analysis for choice in self._choices):
            return why_not_analysed(self._report.profile)
        ran = any(self._cursor in choice.lines for choice in self._choices)
        why = "The block that was watched never came to this line." if ran else "No warp spends time on this line."
        return why + (" These cost the most:" if self._offered else "")


def _can_be_drawn(line: Line) -> bool:
    return bool(line.lanes or line.requests)
