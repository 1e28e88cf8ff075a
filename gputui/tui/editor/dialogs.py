"""The editor's questions and pickers."""

import os
from collections.abc import Callable
from typing import ClassVar, TypeVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Label, OptionList
from textual.widgets.option_list import Option

from gputui.files.text import one_line, printable
from gputui.problem import Refusal
from gputui.tui.editor.samples import purpose, samples
from gputui.worker.languages import LANGUAGES, suffix_of

T = TypeVar("T")
LISTED_FILES = 200


def explain(refusal: Refusal) -> str:
    problem = refusal.problem
    place = f"Line {problem.places[0].line}: " if problem.places else ""
    return printable(f"{place}{problem.message} {problem.advice}")


class Dialog(ModalScreen[T]):
    """Dismissed with None when cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]
    DEFAULT_CSS = """
    Dialog {
        align: center middle;
        background: $background 60%;

        & > Vertical {
            width: 76;
            max-width: 100%;
            height: auto;
            padding: 1 2;
            border: round $primary;
            border-title-style: bold;
            background: $surface;
        }
        Label { width: 100%; }
        Horizontal { height: 1; margin-top: 1; }
        Button { min-width: 14; margin-right: 2; }
        OptionList, OptionList:focus { height: 10; margin-top: 1; background: $surface; scrollbar-size: 1 1; }
        OptionList { text-wrap: nowrap; text-overflow: ellipsis; }
        #complaint { color: $text-error; }
    }
    """


class Question(Dialog[str]):
    """Each answer is chosen by its first letter."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("left", "app.focus_previous"), Binding("right", "app.focus_next")]
    AUTO_FOCUS = "Button"

    def __init__(self, question: str, *answers: str) -> None:
        super().__init__()
        self.question = question
        self._answers = {answer[0].lower(): answer for answer in answers}

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Label(Text(printable(self.question)))
            with Horizontal():
                for key, answer in self._answers.items():
                    yield Button(f"{answer} ({key})", "primary", name=answer, compact=True)
                yield Button("Cancel (esc)", compact=True)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self._answer(event.button.name)

    def on_key(self, event: events.Key) -> None:
        if event.key in self._answers:
            event.stop()
            self._answer(self._answers[event.key])

    def _answer(self, answer: str | None) -> None:
        if self.is_active:  # A key that repeats answers only once.
            self.dismiss(answer)


class SamplePicker(Dialog[str]):
    AUTO_FOCUS = "OptionList"
    DEFAULT_CSS = "SamplePicker > Vertical { min-width: 78; }"

    def compose(self) -> ComposeResult:
        rows = [Option(Text.assemble((f"{name:<15}", "bold"), purpose(path)), name) for name, path in samples().items()]
        with Vertical() as box:
            box.border_title, box.border_subtitle = "Samples", "enter opens · esc cancels"
            yield Label("You edit a copy, which is saved in the current folder.")
            yield OptionList(*rows, compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option.id)


class FilePicker(Dialog[T]):
    """A path to type, over the programs and folders that match it. `accept` may refuse, and the dialog stays."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
    ]
    AUTO_FOCUS = "Input"

    def __init__(self, title: str, path: str, accept: Callable[[str], T]) -> None:
        super().__init__()
        self._heading, self._accept = title, accept
        self._input = Input(path, "Type a path, or choose one below", compact=True, select_on_focus=bool(path))
        self._list, self._complaint = OptionList(compact=True), Label(id="complaint")
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        box = Vertical(self._input, self._list, self._complaint)
        box.border_title, box.border_subtitle = self._heading, "↑↓ choose · enter accepts · esc cancels"
        yield box

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        folder, start = os.path.split(self._input.value)
        names = _entries(os.path.expanduser(folder) or ".", start)
        self._list.set_options(Option(Text(one_line(name)), os.path.join(folder, name)) for name in names)
        self._complaint.update()

    def action_move(self, step: int) -> None:
        (self._list.action_cursor_down if step > 0 else self._list.action_cursor_up)()

    def on_input_submitted(self) -> None:
        option = self._list.highlighted_option
        self._choose(str(option.id) if option else self._input.value)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._choose(str(event.option.id))

    def _choose(self, typed: str) -> None:
        path = os.path.expanduser(typed.strip())
        if os.path.isdir(path or "."):
            folder = os.path.normpath(path)
            self._input.value = "" if folder == "." else os.path.join(folder, "")
            self._input.action_end()
        elif self.is_active:
            try:
                self.dismiss(self._accept(path))
            except Refusal as refusal:
                self._complaint.update(Text(explain(refusal)))


def _entries(folder: str, start: str) -> list[str]:
    try:
        with os.scandir(folder) as scan:
            found = [entry for entry in scan if entry.name.lower().startswith(start.lower())]
            found = [entry for entry in found if start or not entry.name.startswith((".", "__"))]
            folders = sorted(entry.name + os.sep for entry in found if entry.is_dir())
            files = sorted(e.name for e in found if e.is_file() and (suffix_of(e.name) or None) in LANGUAGES)
    except (OSError, ValueError):
        files, folders = [], []
    return (files + folders)[:LISTED_FILES] + ([] if start else [os.pardir + os.sep])
