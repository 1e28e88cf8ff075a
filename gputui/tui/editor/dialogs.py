"""The editor's pickers of files and of samples."""

import os
from collections.abc import Callable
from typing import ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input, Label, OptionList
from textual.widgets.option_list import Option

from gputui.files.text import one_line
from gputui.problem import Refusal
from gputui.tui.dialogs import Dialog, titled
from gputui.tui.editor.samples import purpose, samples
from gputui.tui.notices import explain
from gputui.worker.languages import HEADERS, LANGUAGES, suffix_of

T = TypeVar("T")
LISTED_FILES = 200


class Picker(Dialog[T]):
    DEFAULT_CSS = """
    Picker {
        .box { padding: 1 1 0 1; }
        .box > OptionList { height: 10; margin-top: 1; text-wrap: nowrap; text-overflow: ellipsis; }
        #complaint { color: $text-error; }
    }
    """


class SamplePicker(Picker[str]):
    AUTO_FOCUS = "OptionList"

    def compose(self) -> ComposeResult:
        rows = [Option(Text.assemble((f"{name:<15}", "bold"), purpose(path)), name) for name, path in samples().items()]
        with titled(Vertical(), "Samples", "enter opens · esc closes"):
            yield Label("You edit a copy, which is saved in the current folder.")
            yield OptionList(*rows, compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(event.option.id)


class FilePicker(Picker[T]):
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
        yield titled(box, self._heading, "↑↓ choose · enter accepts · esc closes")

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
        else:
            try:
                self.answer(self._accept(path))
            except Refusal as refusal:
                self._complaint.update(Text(explain(refusal.problem)))


def _entries(folder: str, start: str) -> list[str]:
    try:
        with os.scandir(folder) as scan:
            found = [entry for entry in scan if entry.name.lower().startswith(start.lower())]
            found = [entry for entry in found if start or not entry.name.startswith((".", "__"))]
            folders = sorted(entry.name + os.sep for entry in found if entry.is_dir())
            files = sorted(
                e.name for e in found if e.is_file() and (suffix_of(e.name) or None) in (*LANGUAGES, *HEADERS)
            )
    except (OSError, ValueError):
        files, folders = [], []
    return (files + folders)[:LISTED_FILES] + ([] if start else [os.pardir + os.sep])
