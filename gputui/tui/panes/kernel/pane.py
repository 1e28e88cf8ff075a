"""The Kernel pane's layout and keys."""

from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList, Static

from gputui.reports.labels import origin, why_not_analysed
from gputui.reports.metrics import METRICS, Subject
from gputui.tui.drawing import MUTED, Figure, heading
from gputui.tui.panes.choices import Choice, choices, owners
from gputui.tui.panes.kernel.drawings import limits, occupancy, waves
from gputui.tui.panes.kernel.memory import memory, stalls
from gputui.tui.panes.kernel.roofline import roofline
from gputui.tui.panes.pane import JumpTo, Pane, Report
from gputui.tui.panes.parts import Sheet
from gputui.tui.panes.picker import KernelPicker

SECTIONS = {"limits": limits, "memory": memory, "stalls": stalls, "occupancy": occupancy, "waves": waves}


class KernelPane(Pane):
    HELP = """\
Why one kernel takes the time that it takes. Move the cursor into a kernel, or choose it from the list.
Of several launches with one shape, the longest is shown.

- **Limits**: the parts of a GPU work side by side, so the slowest (▶) sets the time.
- **Memory**: the bytes that each level serves. A cache that hits spares the level below it.
- **Stalls**: what a warp is doing when it starts no instruction.
- **Occupancy**: how many warps an SM holds at once, and which resource (▶) runs out first.
- **Waves**: blocks that do not fit wait for a place. A thin last wave leaves most of the GPU idle.
- **Roofline**: under the slope, move fewer bytes; under the flat, do less arithmetic; far under both, see the limits.
  The L1, the L2 and DRAM each have a slope and a point. Digits are earlier runs.
- **Metrics**: nvprof's. Highlight one to read what it means.

| Key | Does |
|---|---|
| `n`, `p` | The next or the previous kernel |
| `m` | The metrics |
| `h` | The history of runs, to compare or bring back their text |
| `g` | Go to the kernel's costliest line |
"""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "choose(1)", "Next kernel"),
        Binding("p", "choose(-1)", "Previous kernel", show=False),
        Binding("m", "metrics", "Metrics"),
        Binding("h", "history", "History"),
        Binding("g", "go_to_costliest", "Costliest line"),
    ]
    DEFAULT_CSS = """
    KernelPane {
        padding: 0 1;
        Figure { margin: 0 1 1 0; }
        #metrics { height: 10; scrollbar-size-vertical: 1; }
        #meaning { min-height: 4; }
    }
    """

    class HistoryWanted(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.chosen: Choice | None = None
        self._report: Report | None = None
        self._choices: list[Choice] = []
        self._cursor = 0
        self._picker = KernelPicker()

    def compose(self) -> ComposeResult:
        yield Static(id="nothing", markup=False)
        with Sheet():
            yield from map(Figure, (*SECTIONS, "roofline"))
            yield Static(heading("Metrics", "highlight one to read what it means"))
            yield OptionList(id="metrics", compact=True)
            yield Static(id="meaning")
        yield self._picker

    def on_mount(self) -> None:
        self.show(self._report)

    def show(self, report: Report | None) -> None:
        before, self._report = self.chosen, report
        self._choices = choices(report.profile, report.source.path) if report else []
        self._picker.origin.show(report)
        same = [each for each in self._choices if before and each.name == before.name]
        self._choose(next(iter(same or owners(self._choices, self._cursor) or self._choices), None))

    def follow_cursor(self, line: int) -> None:
        moved, self._cursor = line != self._cursor, line
        if moved and (found := owners(self._choices, line)) and self.chosen not in found:
            self._choose(found[0])

    def action_choose(self, step: int) -> None:
        if self.chosen:
            self._choose(self._choices[(self._choices.index(self.chosen) + step) % len(self._choices)])

    def action_history(self) -> None:
        self.post_message(self.HistoryWanted())

    def action_metrics(self) -> None:
        self.query_one("#metrics").focus(scroll_visible=False)
        self.query_one(Sheet).scroll_end(animate=False)

    def action_go_to_costliest(self) -> None:
        if self.chosen and (analysis := self.chosen.launch.analysis) and analysis.lines:
            self.post_message(JumpTo(max(analysis.lines, key=lambda line: line.share).place))

    def on_kernel_picker_picked(self, picked: KernelPicker.Picked) -> None:
        self._choose(picked.choice)

    @on(OptionList.OptionHighlighted, "#metrics")
    def _explain(self, event: OptionList.OptionHighlighted) -> None:
        metric = list(METRICS.values())[event.option_index]
        nsight = (f"\nIn Nsight Compute: {metric.nsight}", MUTED)
        self.query_one("#meaning", Static).update(Content.assemble((f"{metric.label}. ", "bold"), metric.help, nsight))

    def _choose(self, choice: Choice | None) -> None:
        self.chosen = choice
        analysis = choice.launch.analysis if choice else None
        nothing = self.query_one("#nothing", Static)
        nothing.display, self.query_one(Sheet).display = analysis is None, analysis is not None
        unrun = "No kernel was launched." if self._report else "Run the program to see what holds its kernels back."
        nothing.update(why_not_analysed(self._report.profile) if choice and self._report else unrun)
        self._picker.offer(self._choices, choice)
        if choice and analysis and self._report:
            self._draw(Subject(choice.launch, analysis, self._report.profile.gpu), self._report)

    def _draw(self, subject: Subject, report: Report) -> None:
        for name, drawing in (SECTIONS | {"roofline": partial(roofline, _earlier(subject, report))}).items():
            self.query_one(f"#{name}", Figure).show(partial(drawing, subject))
        metrics = self.query_one("#metrics", OptionList)
        highlighted = metrics.highlighted or 0
        metrics.set_options(f"{name:<38}{each.write(each.measure(subject)):>12}" for name, each in METRICS.items())
        metrics.highlighted = highlighted


def _earlier(subject: Subject, report: Report) -> dict[int, Subject]:
    """The same kernel on the same GPU, in the runs before this one."""
    found = {}
    for run in report.history:
        same = [each for each in run.launches if each.kernel == subject.launch.kernel]
        if same and same[0].analysis and run.origin == origin(report.profile):
            found[run.number] = Subject(same[0], same[0].analysis, subject.gpu)
    return found
