"""Where the toolbar, the editor and the panes stand at each size of terminal, and which has the focus."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.events import DescendantFocus, Resize

from gputui.files.source import Source
from gputui.tui.bench.deck import OUTPUT, Deck
from gputui.tui.bench.toolbar import Control, Toolbar
from gputui.tui.editor import EditorPane
from gputui.tui.keys import TAB_LETTERS

SIDE_BY_SIDE = 130
"""With fewer columns, the panes go under the editor."""


class Arrangement(Vertical):
    """Its state is in the classes `stacked`, `full`, `in-deck` and `in-output`, by which the stylesheet lays it out."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", show=False),
        *(Binding(f"alt+{key}", f"reveal({tab!r})", show=False, priority=True) for tab, key in TAB_LETTERS.items()),
    ]

    def __init__(self, source: Source) -> None:
        super().__init__()
        self.toolbar, self.editor, self.deck = Toolbar(), EditorPane(source), Deck()

    def compose(self) -> ComposeResult:
        yield self.toolbar
        yield Container(self.editor, self.deck, id="halves")

    def on_mount(self) -> None:
        self.editor.focus()

    def on_resize(self, resize: Resize) -> None:
        self.set_class(stacked := resize.size.width < SIDE_BY_SIDE, "stacked")
        self.call_after_refresh(self.deck.set_compact, stacked)

    def on_descendant_focus(self, focus: DescendantFocus) -> None:
        """Kept in classes, because `:focus-within` lapses whenever the terminal's window loses the focus."""
        self.set_class(self.deck.has_focus_within, "in-deck")
        self.set_class(self.deck.output.has_focus_within, "in-output")

    def commands(self) -> Iterator[SystemCommand]:
        for tab, key in TAB_LETTERS.items():
            yield SystemCommand(f"Show {tab}", f"Go to that pane (alt+{key})", partial(self.action_reveal, tab))
        yield from self.editor.commands()

    def help(self) -> tuple[str, str]:
        """The name of what is in focus, and its Markdown."""
        pane = self.deck.output if self.has_class("in-output") else self.deck.pane
        return (pane.LABEL, pane.HELP) if pane and self.has_class("in-deck") else ("Editor", self.editor.HELP)

    def action_save(self) -> None:
        self.editor.save()

    async def action_reveal(self, tab: str) -> None:
        await self.deck.reveal(tab, focus=True)

    async def action_next_pane(self) -> None:
        tabs = self.deck.tabs
        tab = tabs[(tabs.index(self.deck.current) + 1) % len(tabs)]
        await self.deck.reveal(tab, focus=self.has_class("stacked") or self.has_class("full"))

    def action_switch_focus(self) -> None:
        if not self.has_class("in-deck"):
            self.deck.focus_on(self.deck.current)
        elif self.has_class("stacked") or self.has_class("in-output"):
            self.editor.focus()
        else:
            self.deck.focus_on(OUTPUT)

    def action_full_screen(self) -> None:
        self.toggle_class("full")

    @on(Deck.Left)
    def _back_to_editor(self) -> None:
        self.remove_class("full")
        self.editor.focus()

    @on(Control.Pressed)
    async def _obey_toolbar(self, pressed: Control.Pressed) -> None:
        await self.run_action(pressed.action)
