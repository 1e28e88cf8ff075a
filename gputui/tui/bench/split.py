"""Where the toolbar, the editor, the panes and a sidebar stand at each size of terminal, and which has the focus."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.events import DescendantFocus, Resize
from textual.widget import Widget

from gputui.tui.bench.tabs import PaneTabs
from gputui.tui.bench.toolbar import Toolbar
from gputui.tui.editor import EditorPane
from gputui.tui.keys import LAYOUT_ACTIONS, Tab, bindings, commands

SIDE_BY_SIDE = 130
"""With fewer columns, the panes go under the editor."""
SIDEBAR_WIDTH = 65
"""Holds a drawing of 58 cells, as in learn.tcss."""
SIDEBAR_BESIDE = 135
"""With fewer columns, the sidebar and the program take turns."""
OUTPUT_BELOW = 40
"""With fewer rows beside a sidebar, the output is one more tab."""


class Sidebar(NamedTuple):
    whole: Widget
    brief: Widget
    """Stands in for it, at the bottom, while it is out of sight."""


class SplitView(Vertical):
    """Its state is in its classes, such as `stacked`, `full` and `in-panes`, by which the stylesheet lays it out."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings(LAYOUT_ACTIONS),
        Binding("ctrl+s", "save", show=False),
        *(Binding(f"alt+{tab.letter}", f"reveal({tab.name!r})", show=False, priority=True) for tab in Tab),
    ]

    def __init__(self, editor: EditorPane, sidebar: Sidebar | None) -> None:
        super().__init__()
        self.toolbar, self.editor, self.panes, self._sidebar = Toolbar(), editor, PaneTabs(), sidebar

    def compose(self) -> ComposeResult:
        yield self.toolbar
        halves = Container(self.editor, self.panes, id="halves")
        if self._sidebar:
            yield from (Horizontal(self._sidebar.whole, halves, id="room"), self._sidebar.brief)
        else:
            yield halves

    def on_mount(self) -> None:
        self.editor.focus()

    def on_resize(self, resize: Resize) -> None:
        (width, height), beside = resize.size, bool(self._sidebar)
        self.set_class(narrow := beside and width < SIDEBAR_BESIDE, "narrow")
        self.set_class(stacked := width - (SIDEBAR_WIDTH if beside else 0) < SIDE_BY_SIDE, "stacked")
        self.set_class(tall := beside and stacked and not narrow and height >= OUTPUT_BELOW, "tall")
        self.call_after_refresh(self.panes.set_compact, stacked and not tall)

    def on_descendant_focus(self, focus: DescendantFocus) -> None:
        """Kept in classes, because `:focus-within` lapses whenever the terminal's window loses the focus."""
        was_hidden = self.has_class("reading", "narrow")
        self.set_class(self.panes.has_focus_within, "in-panes")
        self.set_class(self.panes.output.has_focus_within, "in-output")
        self.set_class(reading := bool(self._sidebar and self._sidebar.whole.has_focus_within), "reading")
        if was_hidden and not reading:  # While it had no height, the editor put the cursor's line at its very top.
            self.call_after_refresh(self.editor.area.scroll_cursor_visible, center=True)

    def commands(self) -> Iterator[SystemCommand]:
        yield from commands(LAYOUT_ACTIONS, self)
        for tab in Tab:
            yield SystemCommand(
                f"Show {tab.label}", f"Go to that pane (alt+{tab.letter})", partial(self.action_reveal, tab.name)
            )

    def help(self) -> tuple[str, str] | None:
        """The name of the pane in focus, and its Markdown."""
        tab, pane = (
            (Tab.OUTPUT, self.panes.output) if self.has_class("in-output") else (self.panes.current, self.panes.pane)
        )
        return (tab.label, pane.HELP) if pane and self.has_class("in-panes") else None

    def action_save(self) -> None:
        self.editor.save()

    async def action_reveal(self, name: str) -> None:
        await self.panes.reveal(Tab[name], focus=True)

    async def action_next_pane(self) -> None:
        tabs = self.panes.tabs
        tab = tabs[(tabs.index(self.panes.current) + 1) % len(tabs)]
        await self.panes.reveal(tab, focus=self.has_class("stacked") or self.has_class("full"))

    def action_switch_focus(self) -> None:
        if not self.has_class("in-panes"):
            self.panes.focus_on(self.panes.current)
        elif self.has_class("stacked") or self.has_class("in-output"):
            self.editor.focus()
        else:
            self.panes.focus_on(Tab.OUTPUT)

    def action_full_screen(self) -> None:
        self.toggle_class("full")

    @on(PaneTabs.Left)
    def _back_to_editor(self) -> None:
        self.remove_class("full")
        self.editor.focus()
