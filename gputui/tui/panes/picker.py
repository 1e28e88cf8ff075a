"""The head of a pane that shows one kernel at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.content import Content
from textual.message import Message
from textual.widgets import Select

from gputui.tui.panes.choices import Choice
from gputui.tui.panes.parts import Origin


class KernelPicker(VerticalGroup):
    """It docks at the top. Compose it last, so that the focus lands where the arrows scroll."""

    DEFAULT_CSS = """
    KernelPicker {
        dock: top;
        Select #label { text-wrap: nowrap; text-overflow: ellipsis; }
    }
    """

    @dataclass
    class Picked(Message):
        choice: Choice

    def __init__(self) -> None:
        super().__init__()
        self.origin = Origin(invitation="")
        self._select = Select[Choice]([], prompt="Kernel", compact=True)
        self._chosen: Choice | None = None

    def compose(self) -> ComposeResult:
        yield from (self._select, self.origin)

    def offer(self, choices: Sequence[Choice], chosen: Choice | None, numbered: bool = False) -> None:
        self._chosen, self._select.display = chosen, bool(choices)
        labels = ((f"{at} of {len(choices)}: " if numbered else "") + each.label for at, each in enumerate(choices, 1))
        with self.prevent(Select.Changed):
            self._select.set_options(zip(map(Content, labels), choices, strict=True))
            if chosen:
                self._select.value = chosen

    def on_select_changed(self, event: Select.Changed) -> None:
        """The list's prompt can be picked too, which changes nothing."""
        event.stop()
        if choice := event.value if isinstance(event.value, Choice) else self._chosen:
            self.post_message(self.Picked(choice))
