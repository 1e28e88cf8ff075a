"""The Timers pane's layout and keys."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.message import Message
from textual.widgets import Button, Static

from gputui.profile.profile import Profile, SyncMode
from gputui.reports.timing import explanations, paid_once, queue_wait
from gputui.reports.units import counted
from gputui.tui.drawing import MUTED
from gputui.tui.panes.pane import Pane, Report
from gputui.tui.panes.parts import Origin, Sheet
from gputui.tui.panes.timers.diagram import Diagram, subjects
from gputui.tui.panes.timers.table import MethodsTable

SWITCH: dict[SyncMode, str] = {"spin": "Waits: (•) spin ( ) block", "block": "Waits: ( ) spin (•) block"}


class TimersPane(Pane):
    HELP = """\
# Timers

A launch has five moments: the host calls, control returns, the kernel starts, the kernel ends, and the synchronise
returns. They are numbered in the order in which they happen. Each timing method starts and stops at different ones,
which is why they disagree: the line beside each shows the span that it measures.

The picture is of the average call, on an idle GPU. Moments that lie close together are drawn a little apart.

While it waits, the host either **spins**, which `clock()` counts, or **blocks** and sleeps, which it does not.

| Key | Mouse | Does |
|---|---|---|
| `n`, `p` | Click a row of the table | Choose the next or previous kernel or copy |
| `w` | Click *Waits* | Switch between spinning and blocking, and run again |
"""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n,right", "choose(1)", "Next kernel"),
        Binding("p,left", "choose(-1)", "Previous", show=False),
        Binding("w", "switch_waits", "Spin/block"),
    ]
    DEFAULT_CSS = """
    TimersPane > Origin { padding: 0 1; }
    TimersPane > Sheet { padding-left: 1; & > * { padding-right: 1; } }
    TimersPane .title { width: 1fr; text-wrap: nowrap; text-overflow: ellipsis; }
    TimersPane MethodsTable { margin: 1 0; }
    """

    class SyncChosen(Message):
        def __init__(self, sync: SyncMode) -> None:
            super().__init__()
            self.sync = sync

    def __init__(self) -> None:
        super().__init__()
        self._origin, self._title, self._notes = Origin(), Static(classes="title"), Static()
        self._diagram, self._table = Diagram(), MethodsTable()
        self._switch = Button(compact=True)
        self._switch.can_focus = self._switch.display = False

    def compose(self) -> ComposeResult:
        yield self._origin
        yield Sheet(HorizontalGroup(self._title, self._switch), self._diagram, self._table, self._notes)

    def show(self, report: Report | None) -> None:
        profile = report.profile if report else None
        was = self._diagram.subject.timing.name if self._diagram.subject else None
        found = self._table.subjects = subjects(profile) if profile else []
        self._origin.show(report)
        self._title.update("No kernels were profiled." if profile else "")
        self._notes.update(_notes(profile) if profile and found else "")
        self._switch.display = profile is not None and bool(found) and profile.source == "modelled"
        self._diagram.sync = profile.sync if profile else "spin"
        self._switch.label = Content(SWITCH[self._diagram.sync])
        self._choose(next((index for index, subject in enumerate(found) if subject.timing.name == was), 0))

    def action_choose(self, step: int) -> None:
        if self._table.subjects:
            self._choose((self._table.chosen + step) % len(self._table.subjects))

    def action_switch_waits(self) -> None:
        if self._switch.display:
            self.post_message(self.SyncChosen("block" if self._diagram.sync == "spin" else "spin"))

    def on_button_pressed(self, event: Button.Pressed) -> None:
        event.stop()
        self.action_switch_waits()

    def on_methods_table_chosen(self, event: MethodsTable.Chosen) -> None:
        self._choose(event.index)

    def _choose(self, index: int) -> None:
        found = self._table.subjects
        self._table.chosen = index
        subject = self._diagram.subject = found[index] if found else None
        if subject:
            about = f"  {counted(subject.timing.calls, 'call')} · {index + 1} of {len(found)}"
            self._title.update(Content.assemble((subject.timing.name, "bold"), (about, MUTED)))
        self._diagram.refresh(layout=True)
        self._table.refresh(layout=True)


def _notes(profile: Profile) -> Content:
    lines = [
        Content.assemble(f"{name}: ", (sees.replace("try --sync block", "press w to block"), MUTED))
        for name, sees in explanations(profile)
    ]
    return Content("\n").join([*lines, Content.styled(f"{paid_once(profile)} {queue_wait(profile)}".strip(), MUTED)])
