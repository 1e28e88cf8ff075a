"""The panes beside the editor, one in view at a time, with their tabs in the top border."""

import asyncio
from importlib import import_module
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.events import MouseDown
from textual.message import Message
from textual.style import Style
from textual.widget import Widget

from gputui.tui.keys import Tab
from gputui.tui.panes.output import OutputPane
from gputui.tui.panes.pane import Pane, Report
from gputui.tui.panes.problems import ProblemsPane

PANES: tuple[Tab, ...] = tuple(tab for tab in Tab if tab is not Tab.OUTPUT)
"""Each is mounted when it first comes into view."""


class PaneFrame(Vertical, can_focus=True):
    """Holds the focus for a pane that has nothing to give it to."""


class PaneTabs(Vertical):
    """The output has a frame of its own under the panes. Where they are `compact`, it is one more tab."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "leave", show=False)]

    class Left(Message):
        """The user wants the editor back."""

    class Turned(Message):
        """Another pane may be in view."""

    def __init__(self) -> None:
        super().__init__()
        self.frame, self.output, self.problems = PaneFrame(), OutputPane(), ProblemsPane()
        self.current = PANES[0]
        self.report: Report | None = None
        self._panes: dict[Tab, Pane] = {}
        self._drawn: dict[Tab, Report | None] = {}
        self._line = 1
        self._compact = False
        self._changing = asyncio.Lock()

    def compose(self) -> ComposeResult:
        yield from (self.frame, self.output)

    @property
    def pane(self) -> Pane | None:
        """The one in view."""
        return self._panes.get(self.current)

    @property
    def tabs(self) -> tuple[Tab, ...]:
        return tuple(Tab) if self._compact else PANES

    async def set_compact(self, compact: bool) -> None:
        self._compact = compact
        await self.reveal()

    async def reveal(self, tab: Tab | None = None, focus: bool = False) -> None:
        """With no tab, whichever pane is current once the earlier changes are done."""
        async with self._changing:
            if not self.frame.is_attached:  # The app is closing.
                return
            tab = tab or (self.current if self.current in self.tabs else PANES[0])
            focus = focus or (self.has_focus_within and tab != self.current)
            if tab in self.tabs:
                if tab in PANES and tab not in self._panes:
                    pane = self.problems if tab is Tab.PROBLEMS else _new_pane(tab)
                    await self.frame.mount(pane)
                    self._panes[tab] = pane
                self.current = tab
                for each, pane in self._panes.items():
                    pane.display = each == tab
                self.set_class(tab is Tab.OUTPUT, "output-in-view")
                self._draw()
                self.draw_tabs()
                self.post_message(self.Turned())
            if focus:
                self.focus_on(tab)

    def focus_on(self, tab: Tab) -> None:
        holder: Widget = self.output if tab is Tab.OUTPUT else self._panes.get(tab, self.frame)
        inside = (each for each in holder.walk_children(Widget, with_self=True) if each.focusable)
        shown = (each for each in inside if all(node.display for node in each.ancestors_with_self))
        self.screen.set_focus(next(shown, self.frame))

    def show(self, report: Report | None) -> None:
        self.report = report
        self._draw()

    def follow_cursor(self, line: int) -> None:
        if line != self._line:
            self._line = line
            if self.pane:
                self.pane.follow_cursor(line)

    def draw_tabs(self) -> None:
        tabs = Content("").join(map(self._tab, self.tabs))
        self.frame.border_title = tabs
        self.output.border_title = tabs if self._compact else Tab.OUTPUT.label

    async def on_mouse_down(self, press: MouseDown) -> None:
        """Not on the click: taking the focus can move the tabs from under the mouse."""
        if name := press.style.meta.get("tab"):
            await self.reveal(Tab[name], focus=True)

    def action_leave(self) -> None:
        self.post_message(self.Left())

    def _tab(self, tab: Tab) -> Content:
        count = len(self.problems.problems) if tab is Tab.PROBLEMS else 0
        title = Content(f" {tab.label}({count}) " if count else f" {tab.label} ")
        letter = title.plain.lower().index(tab.letter)
        title = title.stylize(Style.from_meta({"tab": tab.name})).stylize("underline", letter, letter + 1)
        return title.stylize("bold $background on $primary" if tab is self.current else "not bold")

    def _draw(self) -> None:
        if (pane := self.pane) and self._drawn.get(self.current, ...) is not self.report:
            self._drawn[self.current] = self.report
            pane.show(self.report)
        if pane:
            pane.follow_cursor(self._line)


def _new_pane(tab: Tab) -> Pane:
    """`WARP` is `WarpPane` in `panes/warp/pane.py`, and so on. The first frame does without them."""
    pane: Pane = getattr(import_module(f"gputui.tui.panes.{tab.name.lower()}.pane"), f"{tab.name.title()}Pane")()
    return pane
