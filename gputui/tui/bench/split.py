"""Where the toolbar, the editor, the panes and a sidebar stand at each size of terminal, and which has the focus."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.events import DescendantFocus, MouseDown, MouseMove, Resize
from textual.widget import Widget

from gputui.tui.bench.files import Files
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
EDITOR_KEYS = {"ctrl+s": "save", "ctrl+o": "open", "ctrl+n": "samples", "ctrl+g": "go_to_line", "ctrl+f": "find"}
"""These also work while a pane has the focus."""
NARROWEST_HALF, SPLIT_STEP = 40, 8


class Sidebar(NamedTuple):
    whole: Widget
    brief: Widget
    """Stands in for it, at the bottom, while it is out of sight."""


class SplitView(Vertical):
    """Its state is in its classes, such as `stacked`, `full` and `in-panes`, by which the stylesheet lays it out."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings(LAYOUT_ACTIONS),
        *(Binding(key, f"edit({action!r})", show=False) for key, action in EDITOR_KEYS.items()),
        *(Binding(f"alt+{tab.letter}", f"reveal({tab.name!r})", show=False, priority=True) for tab in Tab),
    ]

    def __init__(self, files: Files, sidebar: Sidebar | None) -> None:
        super().__init__()
        self.toolbar, self.panes, self._files, self._sidebar = Toolbar(), PaneTabs(), files, sidebar
        self._panes_width: int | None = None
        """What the user chose, for when the halves stand side by side."""

    @property
    def editor(self) -> EditorPane:
        """The one in view."""
        return self._files.current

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
        self.call_after_refresh(self._size_panes)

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

    async def action_edit(self, action: str) -> None:
        if action in ("go_to_line", "find"):
            self.leave_full_screen()
        await self.editor.run_action(action)

    def action_move_split(self, steps: int) -> None:
        self._move_split_to(self.panes.region.x + steps * SPLIT_STEP)

    def on_mouse_down(self, press: MouseDown) -> None:
        if press.screen_x - self.panes.region.x in (-1, 0) and self._is_side_by_side:
            self.capture_mouse()

    def on_mouse_move(self, move: MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._move_split_to(move.screen_x)

    def on_mouse_up(self) -> None:
        if self.app.mouse_captured is self:
            self.release_mouse()

    @property
    def _is_side_by_side(self) -> bool:
        return not (self.has_class("stacked") or self.has_class("full"))

    def _move_split_to(self, column: int) -> None:
        if self._is_side_by_side:
            self._panes_width = max(NARROWEST_HALF, self.region.right - column)
            self._size_panes()

    def _size_panes(self) -> None:
        chosen = self._panes_width if self._is_side_by_side else None
        width = chosen and min(chosen, self.query_one("#halves").size.width - NARROWEST_HALF)
        self.panes.styles.width = self.panes.styles.min_width = width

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
        self._size_panes()

    def leave_full_screen(self) -> None:
        self.remove_class("full")
        self._size_panes()

    @on(PaneTabs.Left)
    def _back_to_editor(self) -> None:
        self.leave_full_screen()
        self.editor.focus()
