"""The Profile pane's layout and keys."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.message import Message
from textual.widgets import Static

from gputui.reports.advice import advise
from gputui.reports.labels import origin
from gputui.reports.summary import api_calls, gpu_activities
from gputui.tui.drawing import HOST, KERNEL
from gputui.tui.panes.pane import Pane, Report
from gputui.tui.panes.parts import Origin, Sheet
from gputui.tui.panes.profile.advice import AdviceCard
from gputui.tui.panes.profile.split import Changes, SplitBar, changes, split
from gputui.tui.panes.profile.tables import COLUMNS, NAME, Order, TotalsTable

MOST_ADVICE, LONG_RUN = 12, 2_000
WELCOME = """
It runs on a model of a GPU, so this computer needs none.
[b]ctrl+n[/] has more samples, and [b]F1[/] explains whatever is in focus.
New to GPUs? Press [b]ctrl+p[/] and choose [b]Open the course[/]."""
SORTS = [*(heading for heading in COLUMNS if heading != "Time(%)"), NAME]


class ProfilePane(Pane):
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
    ProfilePane > Origin { padding: 0 1; }
    ProfilePane > Sheet { padding-left: 1; & > * { padding-right: 1; } }
    ProfilePane #welcome { color: $text-muted; &.over { display: none; } }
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
        self._origin, self._welcome = Origin(), Static(WELCOME, id="welcome")
        self._split, self._changes, self._advice = SplitBar(), VerticalGroup(), VerticalGroup()
        self._activities, self._calls = TotalsTable("GPU activities", KERNEL), TotalsTable("API calls", HOST)
        self._split.display = self._activities.display = self._calls.display = False

    def compose(self) -> ComposeResult:
        yield self._origin
        yield Sheet(self._welcome, self._split, self._changes, self._activities, self._advice, self._calls)

    def show(self, report: Report | None) -> None:
        self._report = report
        if self._advice.has_focus_within:
            self.query_one(Sheet).focus()
        self._changes.remove_children()
        self._advice.remove_children()
        self._origin.show(report)
        self._split.display = report is not None
        self._welcome.set_class(report is not None, "over")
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
