"""What a run is set up with: the device, and the program's arguments."""

import os
import shlex
from typing import Literal

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Input, Label, OptionList

from gputui.device.catalog import built_in_devices
from gputui.device.features import generation_of
from gputui.device.spec import Device
from gputui.files.text import one_line
from gputui.tui.bench.toolbar import REAL_GPU
from gputui.tui.dialogs import Dialog, titled

DEVICE_ROW = "{:2}{:<29.28}{:<10}{:>4}{:>8}  {}"
RealGpu = Literal["real", "real, timed alone"]
REAL_TIMES: dict[RealGpu, str] = {"real": "measured", "real, timed alone": "each call alone"}


class DevicePicker(Dialog[Device | RealGpu]):
    def __init__(self, current: Device | RealGpu, own: Device, may_be_real: bool) -> None:
        """`own` is the device that the workbench started with, which may come from the user's file."""
        from gputui.hardware.setup import has_driver  # The first frame does without it.

        super().__init__()
        built_in = list(built_in_devices().values())
        self._devices: list[Device | RealGpu] = [*built_in] if own in built_in else [*built_in, own]
        if may_be_real and has_driver():
            self._devices += REAL_TIMES
        self._current = current

    def compose(self) -> ComposeResult:
        with titled(Vertical(), "Device", "enter runs on it · esc closes"):
            heading = "GPU" if "real" in self._devices else "Modelled GPU"
            yield Label(DEVICE_ROW.format("", heading, "Family", "SMs", "GB/s", "Times"))
            yield OptionList(*map(self._row, self._devices))

    def on_mount(self) -> None:
        self.query_one(OptionList).highlighted = self._devices.index(self._current)

    def on_option_list_option_selected(self, selected: OptionList.OptionSelected) -> None:
        self.answer(self._devices[selected.option_index])

    def _row(self, device: Device | RealGpu) -> Text:
        if isinstance(device, str):
            return Text(
                DEVICE_ROW.format("▸" if device == self._current else "", REAL_GPU, "", "", "", REAL_TIMES[device])
            )
        mark, trust = "▸" if device == self._current else "", "checked on hardware" if device.checked else "unchecked"
        rate = f"{device.memory.dram_rate:,.0f}"
        return Text(
            DEVICE_ROW.format(
                mark, one_line(device.name), generation_of(device.compute_capability), device.sms, rate, trust
            )
        )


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
