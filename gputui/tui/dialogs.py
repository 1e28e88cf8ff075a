"""The workbench's small windows: help, the device picker and the program's arguments."""

import os
import shlex
from typing import ClassVar, Literal, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.events import Click
from textual.screen import ModalScreen
from textual.widgets import Input, Label, OptionList

from gputui.device.catalog import built_in_devices
from gputui.device.features import generation_of
from gputui.device.spec import Device
from gputui.files.text import one_line
from gputui.tui.keys import keys_table

Answer = TypeVar("Answer")
DEVICE_ROW = "{:2}{:<29.28}{:<10}{:>4}{:>8}  {}"
RealGpu = Literal["real"]
REAL_GPU = "This computer's GPU"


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
            yield Markdown(f"{self._markdown}\n\n## Keys that work everywhere\n\n{keys_table()}", open_links=False)


class DevicePicker(Dialog[Device | RealGpu]):
    def __init__(self, current: Device | RealGpu, own: Device, offer_real: bool = False) -> None:
        """`own` is the device that the workbench started with, which may come from the user's file."""
        super().__init__()
        built_in = list(built_in_devices().values())
        self._devices: list[Device | RealGpu] = [*built_in] if own in built_in else [*built_in, own]
        if offer_real:
            self._devices.append("real")
        self._current = current

    def compose(self) -> ComposeResult:
        with titled(Vertical(), "Device", "enter runs on it · esc closes"):
            yield Label(
                DEVICE_ROW.format(
                    "", "Modelled GPU" if "real" not in self._devices else "GPU", "Family", "SMs", "GB/s", "Times"
                )
            )
            yield OptionList(*map(self._row, self._devices))

    def on_mount(self) -> None:
        self.query_one(OptionList).highlighted = self._devices.index(self._current)

    def on_option_list_option_selected(self, selected: OptionList.OptionSelected) -> None:
        self.answer(self._devices[selected.option_index])

    def _row(self, device: Device | RealGpu) -> Text:
        if isinstance(device, str):
            return Text(DEVICE_ROW.format("▸" * (device == self._current), REAL_GPU, "", "", "", "measured"))
        mark, trust = "▸" * (device == self._current), "checked on hardware" if device.checked else "unchecked"
        rate = f"{device.memory.dram_rate:,.0f}"
        return Text(DEVICE_ROW.format(mark, one_line(device.name), generation_of(device), device.sms, rate, trust))


class ArgumentsDialog(Dialog[tuple[str, ...]]):
    def __init__(self, arguments: tuple[str, ...]) -> None:
        super().__init__()
        self._arguments = arguments

    def compose(self) -> ComposeResult:
        with titled(Vertical(), "Program arguments", "enter runs with them · esc closes"):
            yield Input(shlex.join(self._arguments), placeholder='1024 "two words"')
            yield Label("Quotes group words, as in a shell. Nothing is expanded.", markup=False)

    def on_input_submitted(self, submitted: Input.Submitted) -> None:
        words = shlex.shlex(submitted.value, posix=True)
        words.whitespace_split, words.commenters = True, ""
        if os.name == "nt":
            words.escape = ""  # A backslash is part of a path there.
        try:
            self.answer(tuple(words))
        except ValueError as error:
            self.query_one(Label).update(f"{error}. Close the quote, or remove it or the last backslash.")
