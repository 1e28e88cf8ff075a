"""What every small window shares, and the two that serve everywhere: help, and a question."""

from typing import ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.events import Click, Key
from textual.screen import ModalScreen
from textual.widgets import Button, Label

from gputui.files.text import printable
from gputui.tui.keys import KEYS_HELP

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer]):
    """Escape, or a click beside it, closes it with no answer."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Close")]
    DEFAULT_CSS = """
    Dialog {
        align: center middle;
        background: $background 60%;

        .box {
            width: 78; max-width: 100%; height: auto; max-height: 90%; padding: 0 1;
            border: round $primary; background: $surface; border-title-style: bold;
            border-subtitle-color: $text-muted; scrollbar-size: 1 1;
        }
        Label { width: 100%; color: $text-muted; }
        OptionList, OptionList:focus { border: none; padding: 0; background: $surface; background-tint: transparent; }
        OptionList { scrollbar-size: 1 1; }
        Markdown { padding: 1 0 0 0; }
    }
    """

    def on_click(self, click: Click) -> None:
        if not self.query_one(".box").region.contains_point(click.screen_offset):
            self.answer(None)

    def answer(self, answer: Answer | None) -> None:
        if self.is_active:  # A double click answers twice.
            self.dismiss(answer)


def titled(box: Vertical | VerticalScroll, title: str, hint: str) -> Vertical | VerticalScroll:
    box.add_class("box")
    box.border_title, box.border_subtitle = title, hint
    return box


class HelpDialog(Dialog[None]):
    def __init__(self, topic: str, markdown: str) -> None:
        super().__init__()
        self._topic, self._markdown = topic, markdown

    def compose(self) -> ComposeResult:
        from textual.widgets import Markdown  # Its parser is slow to load.

        with titled(VerticalScroll(), f"Help: {self._topic}", "↑↓ scroll · esc closes"):
            yield Markdown(f"{self._markdown}\n\n{KEYS_HELP}", open_links=False)


class Question(Dialog[str]):
    """Each answer is chosen by its first letter."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("left", "app.focus_previous"), Binding("right", "app.focus_next")]
    AUTO_FOCUS = "Button"
    DEFAULT_CSS = """
    Question {
        .box { padding: 1 2; }
        .box > Label { color: $foreground; }
        Horizontal { height: 1; margin-top: 1; }
        Button { min-width: 14; margin-right: 2; }
    }
    """

    def __init__(self, question: str, *answers: str) -> None:
        super().__init__()
        self.question = question
        self._answers = {answer[0].lower(): answer for answer in answers}

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield Label(Text(printable(self.question)))
            with Horizontal():
                for key, answer in self._answers.items():
                    yield Button(f"{answer} ({key})", "primary", name=answer, compact=True)
                yield Button("Cancel (esc)", compact=True)

    def on_mount(self) -> None:
        self.app.clear_notifications()  # In a small terminal they would cover the answers.

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.answer(event.button.name)

    def on_key(self, event: Key) -> None:
        if event.key in self._answers:
            event.stop()
            self.answer(self._answers[event.key])
