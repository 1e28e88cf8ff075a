"""The Warp pane: what one warp's lanes do on the line under the cursor."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup, VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Select, Static

from gputui.files.text import one_line
from gputui.profile.analysis import Line
from gputui.reports.advice.report import NOT_ANALYSED
from gputui.reports.metrics import WARP_SIZE
from gputui.reports.timing import origin
from gputui.tui.drawing import MUTED, bar
from gputui.tui.panes.kernel_choices import Choice, choices
from gputui.tui.panes.kernel_figure import GOOD, NOTED, Figure, heading, note
from gputui.tui.panes.pane import JumpTo, Pane, Report
from gputui.tui.panes.warp_drawings import mask, request

MOST_OFFERED = 12


class WarpPane(Pane):
    LABEL = "Warp"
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
        #header { dock: top; }
        Select #label { text-wrap: nowrap; text-overflow: ellipsis; }
        .origin { color: $text-muted; }
        VerticalScroll { height: 1fr; scrollbar-size-vertical: 1; scrollbar-gutter: stable; }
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

    def compose(self) -> ComposeResult:
        with VerticalScroll():
            yield Figure("warp")
            yield OptionList(id="costliest", compact=True)
        with VerticalGroup(id="header"):  # Last, so that the focus lands where the arrows scroll.
            yield Select[Choice]([], prompt="Kernel", compact=True)
            yield Static(classes="origin", markup=False)

    def on_mount(self) -> None:
        self.show(self._report)

    def show(self, report: Report | None) -> None:
        self._report = report
        self._choices = choices(report.profile, report.source.path) if report else []
        self._chosen = next((each for each in self._choices if self._chosen and each.name == self._chosen.name), None)
        self._text = report.source.text.split("\n") if report else []
        self.query_one(".origin", Static).update(origin(report.profile) if report else "")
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
        self.query_one(VerticalScroll).focus()
        self.post_message(JumpTo(place))

    @on(Select.Changed)
    def _picked(self, event: Select.Changed) -> None:
        event.stop()
        if isinstance(event.value, Choice):
            self._chosen = event.value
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
        picker = self.query_one(Select)
        picker.display = bool(here)
        self.query_one("#costliest").display = is_offering = bool(self._offered) and not here
        self.query_one(VerticalScroll).can_focus = not is_offering
        if not (here and self._report):
            self.query_one(Figure).draw(lambda width: [Content(self._why_nothing())])
            return
        self._chosen = chosen = self._chosen if self._chosen and self._chosen in here else here[0]
        with self.prevent(Select.Changed):
            picker.set_options(
                (Content(f"{at} of {len(here)}: " * (len(here) > 1) + each.label), each)
                for at, each in enumerate(here, 1)
            )
            picker.value = chosen
        generation = self._report.profile.gpu.compute_capability[0]
        self.query_one(Figure).draw(partial(self._drawing, chosen.lines[self._cursor], generation))

    def _drawing(self, line: Line, generation: int, width: int) -> Iterator[Content]:
        yield self._quote(line.place.line).truncate(width, ellipsis=True)
        if active := line.lanes.bit_count():
            counts = line.counters
            mean = (
                min(WARP_SIZE, counts.thread_instructions / counts.warp_instructions)
                if counts.warp_instructions
                else active
            )
            remark = (
                f"{active} of {WARP_SIZE} active here, {mean:.3g} on average; {line.share:.0%} of the kernel's time"
            )
            yield heading("Lanes", remark, GOOD if active == WARP_SIZE else NOTED)
            yield from mask(line.lanes, width)
        # The costliest goes first, since a small screen has room for only one.
        for asked in sorted(dict.fromkeys(line.requests), key=lambda asked: -max(asked.sectors, asked.passes)):
            yield Content()
            yield from request(asked, generation, width)
        if not line.requests:
            yield note("This line touches no memory. Press n here for the next that does.")

    def _quote(self, number: int) -> Content:
        text = one_line(self._text[number - 1]).strip() if 0 < number <= len(self._text) else ""
        return Content.assemble((f"{number:>4}  ", MUTED), (text, "bold"))

    def _why_nothing(self) -> str:
        if self._report is None:
            return "Run the program, then put the cursor on a line of a kernel."
        if not self._choices:
            return "No kernel was launched."
        if not any(choice.launch.analysis for choice in self._choices):
            return NOT_ANALYSED
        ran = any(self._cursor in choice.lines for choice in self._choices)
        why = "The block that was watched never came to this line." if ran else "No warp spends time on this line."
        return why + (" These cost the most:" if self._offered else "")


def _can_be_drawn(line: Line) -> bool:
    return bool(line.lanes or line.requests)
