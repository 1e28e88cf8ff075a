"""The Profile pane: where the time went, whether the last edit helped, and what to try next."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from gputui.files.text import one_line
from gputui.reports.advice import Advice, advise
from gputui.reports.advice.report import gain_of
from gputui.reports.summary import api_calls, gpu_activities
from gputui.reports.timing import origin
from gputui.tui.drawing import ACCENT, HOST, INVITATION, KERNEL, MUTED, where
from gputui.tui.panes.pane import JumpTo, Pane, Report
from gputui.tui.panes.profile_split import Changes, SplitBar, changes, split
from gputui.tui.panes.profile_tables import COLUMNS, NAME, Order, TotalsTable

MOST_ADVICE, LONG_RUN = 12, 2_000
SORTS = [*(heading for heading in COLUMNS if heading != "Time(%)"), NAME]


class AdviceCard(Static, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "jump", "Go to line")]
    DEFAULT_CSS = """
    AdviceCard { border-left: solid $foreground 25%; padding-left: 1; margin-top: 1; }
    AdviceCard:hover { background: $foreground 4%; }
    AdviceCard:focus { border-left: thick $accent; background: $foreground 6%; }
    """

    def __init__(self, advice: Advice) -> None:
        self.advice = advice
        kernel = f"  {one_line(advice.kernel)}" if advice.kernel else ""
        link = f"  → {where(advice.place)}" if advice.place else ""
        lines = [Content.assemble((one_line(advice.title), "bold"), kernel, (link, ACCENT))]
        parts = (("", advice.evidence, MUTED), ("Try: ", advice.remedy, ""), ("Gain: ", gain_of(advice), KERNEL))
        lines += [Content.assemble((label, "bold"), (one_line(text), style)) for label, text, style in parts if text]
        super().__init__(Content("\n").join(lines))

    def action_jump(self) -> None:
        if self.advice.place:
            self.post_message(JumpTo(self.advice.place))

    def on_click(self) -> None:
        self.action_jump()


class ProfilePane(Pane):
    LABEL = "Profile"
    HELP = """\
# Profile

The bar splits the time between **kernels**, **copies** and **overhead**: the cost of making the calls, as far as it
left the GPU idle. One-time costs, such as compiling, are left out.

After a second run, **Since the previous run** says whether your edit helped. The tables are nvprof's: what the GPU
did, and how long the host spent in each CUDA call, waiting included.

| Key | Mouse | Does |
|---|---|---|
| `s` | Click a heading | Sort by the next column |
| `r` | Click it again | Reverse the order |
| `a` | | Move to the next piece of advice |
| `enter` | Click the advice | Go to its line |
"""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "sort", "Sort"),
        Binding("r", "reverse", "Reverse", show=False),
        Binding("a", "next_advice", "Advice"),
    ]
    DEFAULT_CSS = """
    ProfilePane > .origin { color: $text-muted; padding: 0 1; }
    ProfilePane > VerticalScroll { padding-left: 1; scrollbar-size-vertical: 1; scrollbar-gutter: stable; }
    ProfilePane > VerticalScroll > * { padding-right: 1; }
    ProfilePane TotalsTable, ProfilePane Changes { margin-top: 1; }
    """

    class Studied(Message, bubble=False):
        """The slow part of the pane's work, which a long run does in a thread."""

        def __init__(self, report: Report) -> None:
            super().__init__()
            self.report, self.advice = report, advise(report.profile)
            self.changes = list(changes(report.previous, report.profile)) if report.previous else []

    def __init__(self) -> None:
        super().__init__()
        self._report: Report | None = None
        self._order = Order()
        self._origin = Static(Content(INVITATION), classes="origin")
        self._split, self._changes, self._advice = SplitBar(), VerticalGroup(), VerticalGroup()
        self._activities, self._calls = TotalsTable("GPU activities", KERNEL), TotalsTable("API calls", HOST)
        self._split.display = self._activities.display = self._calls.display = False

    def compose(self) -> ComposeResult:
        yield self._origin
        yield VerticalScroll(self._split, self._changes, self._activities, self._advice, self._calls)

    def show(self, report: Report | None) -> None:
        self._report = report
        if self._advice.has_focus_within:
            self.query_one(VerticalScroll).focus()
        self._changes.remove_children()
        self._advice.remove_children()
        self._origin.update(Content(origin(report.profile) if report else INVITATION))
        self._split.display = report is not None
        self._activities.show(gpu_activities(report.profile, short=True) if report else [], self._order)
        self._calls.show(api_calls(report.profile) if report else [], self._order)
        if report:
            self._split.parts = split(report.profile)
            self._split.refresh(layout=True)
            runs = filter(None, (report.profile, report.previous))
            if sum(len(run.launches) + len(run.calls) for run in runs) < LONG_RUN:
                self._show_study(self.Studied(report))
            else:
                self.run_worker(lambda: self.post_message(self.Studied(report)), thread=True)

    @on(Studied)
    def _show_study(self, study: Studied) -> None:
        if study.report is self._report:
            if previous := study.report.previous:
                self._changes.mount(Changes(study.changes, origin(previous), origin(study.report.profile)))
            self._advice.mount_all(map(AdviceCard, study.advice[:MOST_ADVICE]))

    def action_sort(self) -> None:
        at = SORTS.index(self._order.heading) if self._order.heading in SORTS else 0
        self._sort(Order(SORTS[(at + 1) % len(SORTS)]))

    def action_reverse(self) -> None:
        self._sort(Order(self._order.heading, not self._order.flipped))

    def action_next_advice(self) -> None:
        if cards := list(self.query(AdviceCard)):
            at = next((index for index, card in enumerate(cards) if card.has_focus), -1)
            cards[(at + 1) % len(cards)].focus()
        else:
            self.notify("There is no advice for this run.")

    def on_totals_table_heading_clicked(self, event: TotalsTable.HeadingClicked) -> None:
        self._sort(Order(event.heading, event.heading == self._order.heading and not self._order.flipped))

    def _sort(self, order: Order) -> None:
        self._order = order
        for table in (self._activities, self._calls):
            table.show(table.totals, order)
