"""What a run is set up with: the device, the program's arguments and input, and the build's options."""

import os
import shlex
from typing import Literal, NamedTuple

from msgspec.structs import replace
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Input, Label, OptionList

from gputui.builds.flags import NVCC, Request, read_flags
from gputui.builds.options import BuildOptions
from gputui.device.catalog import built_in_devices
from gputui.device.features import generation_of
from gputui.device.spec import Device
from gputui.files.text import one_line
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal
from gputui.tui.bench.toolbar import REAL_GPU
from gputui.tui.dialogs import Answer, Dialog, titled
from gputui.tui.notices import explain

DEVICE_ROW = "{:2}{:<29.28}{:<10}{:>4}{:>8}  {}"
EXAMPLE_OPTIONS = {"nvcc": "-DTILE=32 -I include other.cu", "make": "a_target TILE=32", "cmake": "-DTILE=32"}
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


class Invocation(NamedTuple):
    arguments: tuple[str, ...] = ()
    input_file: str = ""


class WordsDialog(Dialog[Answer]):
    """Its first field holds words, as a shell would split them."""

    def answer_from(self, words: tuple[str, ...]) -> Answer:
        raise NotImplementedError

    def on_input_submitted(self) -> None:
        words = shlex.shlex(self.query(Input).first().value, posix=True)
        words.whitespace_split, words.commenters = True, ""
        if os.name == "nt":
            words.escape = ""  # A backslash is part of a path there.
        try:
            self.answer(self.answer_from(tuple(words)))
        except ValueError as error:
            self.query(Label).last().update(f"{error}. Close the quote, or remove it or the last backslash.")
        except Refusal as refusal:
            self.query(Label).last().update(explain(refusal.problem))


class ArgumentsDialog(WordsDialog[Invocation]):
    def __init__(self, current: Invocation) -> None:
        super().__init__()
        self._current = current

    def compose(self) -> ComposeResult:
        with titled(Vertical(), "Program arguments and input", "enter runs with them · tab moves · esc closes"):
            yield Input(shlex.join(self._current.arguments), placeholder='1024 "two words"')
            yield Input(self._current.input_file, placeholder="A file for it to read in place of the keyboard")
            yield Label("Quotes group words, as in a shell. Nothing is expanded.", markup=False)

    def answer_from(self, words: tuple[str, ...]) -> Invocation:
        if path := os.path.expanduser(self.query(Input).last().value.strip()):
            check_input(path)
        return Invocation(words, path)


def check_input(path: str) -> None:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        raise Refusal(
            Problem(Kind.MISSING_FILE, f"The input, {path}, is not a file that can be read.", "Name another.")
        )


class BuildDialog(WordsDialog[tuple[str, ...]]):
    def __init__(self, words: tuple[str, ...], tool: str) -> None:
        super().__init__()
        self._words, self._tool = words, tool

    def compose(self) -> ComposeResult:
        with titled(Vertical(), f"Options for {self._tool}", "enter runs with them · esc closes"):
            yield Input(shlex.join(self._words), placeholder=EXAMPLE_OPTIONS[self._tool])
            yield Label("Quotes group words, as in a shell. Nothing is expanded.", markup=False)

    def answer_from(self, words: tuple[str, ...]) -> tuple[str, ...]:
        if self._tool == "nvcc":
            with_words(BuildOptions(), words)
        return words


def words_of(options: BuildOptions) -> tuple[str, ...]:
    """Those that the command line can set."""
    flags = (*(f"-D{each}" for each in options.defines), *(f"-I{each}" for each in options.include_folders))
    return (*flags, *options.further_files)


def with_words(first: BuildOptions, words: tuple[str, ...]) -> BuildOptions:
    """The words take the place of `words_of(first)`."""
    request = read_flags(words, NVCC, Request(options=replace(first, defines=(), include_folders=())))
    return replace(request.options, further_files=tuple(path for path, _ in request.inputs))
