"""The top line: the state of the run, the arguments, the device, and the button that starts and stops."""

import shlex

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.events import Click
from textual.message import Message
from textual.widgets import Label

from gputui.device.spec import Device
from gputui.files.text import one_line

REAL_GPU = "This computer's GPU"
BUTTONS = {"run": "▶ Run F5", "stop": "■ Stop F5", "continue": "▶ Continue F5"}


class Control(Label):
    """A word to click on, which leaves the focus where it is."""

    ALLOW_SELECT = False

    class Pressed(Message):
        def __init__(self, action: str) -> None:
            super().__init__()
            self.action = action

    def __init__(self, action: str, id: str) -> None:
        super().__init__(id=id)
        self.action = action

    def on_click(self, click: Click) -> None:
        self.post_message(self.Pressed(self.action))


class Toolbar(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        self._status = Label(id="status")
        self._arguments = Control("edit_arguments", "arguments")
        self._device = Control("choose_device", "device")
        self._origin = Label("modelled", id="origin")
        self._button = Control("run", "go")

    def compose(self) -> ComposeResult:
        yield from (Label("gputui", id="name"), self._status, self._arguments, self._device)
        yield from (self._origin, self._button)

    def show_setup(self, modelled: Device | None, arguments: tuple[str, ...]) -> None:
        """With no device to model, the real one is measured."""
        device = modelled.name if modelled else REAL_GPU
        self._origin.update("modelled" if modelled else "measured")
        self._device.update(Text(f"{one_line(device).removeprefix('NVIDIA ')} ▾"))
        self._arguments.update(Text(f"args: {one_line(shlex.join(arguments))}" if arguments else "args"))

    def show(self, status: str, action: str) -> None:
        """`action` is what F5 does now."""
        self._status.update(Text(status), layout=False)  # It has the room that the others leave, whatever it says.
        self._button.update(BUTTONS[action])
        self._button.action = action
        self.set_class(action == "stop", "running")
