"""The Timeline pane's layout and keys."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from gputui.profile.profile import Activity, Launch
from gputui.reports.units import format_time
from gputui.tui.drawing import ACCENT, MUTED, where
from gputui.tui.panes.pane import Pane, Report
from gputui.tui.panes.parts import Origin
from gputui.tui.panes.timeline.chart import LOOKS, Chart
from gputui.tui.panes.timeline.lanes import busiest_burst, facts_of, lanes_of, name_of, span_of

ROWS_FOR_DETAILS = 12
KEY = Content("  ").join(
    Content.assemble(look, (f" {name}", MUTED))
    for look, name in zip(LOOKS.values(), ("kernel", "copy", "call", "paid once"), strict=True)
) + Content.assemble(("  ◆", ACCENT), (" selected", MUTED))


class TimelinePane(Pane):
    HELP = """\
# Timeline

Time runs to the right. The host has a lane for its CUDA calls and one for costs that are paid once; a gap in both is
your own host code. Each stream has a lane, and a copy shows again on the copy engine for its direction.

It opens on the GPU's busiest stretch. The top row shows which part of the whole run is in view.

| Key | Mouse | Does |
|---|---|---|
| Arrows | Click an item | Select an item |
| `enter` | Click it again | Go to its line |
| `+`, `-` | Wheel | Zoom |
| `a`, `d`, or shift and an arrow | Drag, or click the top row | Pan |
| `f` | | Fit the selected item |
| `g` | | Fit all the GPU's work |
| `w` | | Fit the whole run |
"""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "move(-1)", "Previous item", show=False),
        Binding("right", "move(1)", "Next item", show=False),
        Binding("up", "change_lane(-1)", "Lane above", show=False),
        Binding("down", "change_lane(1)", "Lane below", show=False),
        Binding("plus,equals_sign", "zoom(1)", "Zoom", key_display="+/-"),
        Binding("minus", "zoom(-1)", "Zoom out", show=False),
        Binding("a,shift+left", "pan(-0.25)", "Pan", key_display="a/d"),
        Binding("d,shift+right", "pan(0.25)", "Pan right", show=False),
        Binding("f", "fit_item", "Fit item", show=False),
        Binding("g", "fit_gpu", "All GPU work"),
        Binding("w", "fit_run", "Whole run", show=False),
        Binding("enter", "jump", "Go to line"),
    ]
    DEFAULT_CSS = """
    TimelinePane { padding: 0 1; }
    TimelinePane > .details { border-top: solid $foreground 25%; text-wrap: nowrap; text-overflow: ellipsis; }
    TimelinePane.short > .details { border-top: none; height: 1; }
    """

    def __init__(self) -> None:
        super().__init__()
        self._origin, self._details = Origin(), Static(classes="details")
        self._details.display = False
        self._chart = Chart()
        self._works: list[Activity] = []

    def compose(self) -> ComposeResult:
        yield from (self._origin, self._chart, self._details)

    def show(self, report: Report | None) -> None:
        self._origin.show(report)
        self._details.display = report is not None
        self._works = [*report.profile.launches, *report.profile.copies] if report else []
        self._chart.load(lanes_of(report.profile) if report else [])
        if self._works:
            burst = busiest_burst(self._works)
            self._chart.frame(span_of(burst))
            longest = max(burst, key=lambda work: (isinstance(work, Launch), work.ns))
            lane = [lane.name for lane in self._chart.lanes].index(f"Stream {longest.stream}")
            self._chart.select(lane, self._chart.lanes[lane].nearest(longest.start))
        self.on_chart_selected()

    def on_resize(self) -> None:
        self.set_class(self.size.height < ROWS_FOR_DETAILS, "short")

    def on_chart_selected(self) -> None:
        if (item := self._chart.item) is None:
            self._details.update("The program made no CUDA calls.")
            return
        link = f"  → {where(item.place)}" if item.place else ""
        when = f"  {format_time(item.ns)}, from {format_time(item.start)}"
        title = Content.assemble((name_of(item), "bold"), when, (link, ACCENT))
        self._details.update(Content("\n").join([title, Content(facts_of(item)), KEY]))

    def action_move(self, step: int) -> None:
        chart = self._chart
        if chart.lanes and 0 <= chart.index + step < len(chart.lanes[chart.lane].items):
            chart.select(chart.lane, chart.index + step)

    def action_change_lane(self, step: int) -> None:
        chart = self._chart
        if chart.item and 0 <= (lane := chart.lane + step) < len(chart.lanes):
            chart.select(lane, chart.lanes[lane].nearest(max(chart.item.start, chart.view[0])))

    def action_zoom(self, steps: int) -> None:
        self._chart.zoom(steps)

    def action_pan(self, share: float) -> None:
        self._chart.pan(share)

    def action_fit_item(self) -> None:
        if item := self._chart.item:
            self._chart.frame((item.start, item.start + item.ns))

    def action_fit_gpu(self) -> None:
        self._chart.frame(span_of(self._works) if self._works else self._chart.whole)

    def action_fit_run(self) -> None:
        self._chart.frame(self._chart.whole)

    def action_jump(self) -> None:
        self._chart.jump()
