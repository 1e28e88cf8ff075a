"""Watches one call of an entry for host code that does the kernels' work."""

from hashlib import sha256
from typing import Any

from numpy.typing import NDArray

from gputui.course.driver.buffers import Buffer
from gputui.profile.profile import Direction

TELLING_BYTES = 64
"""Shorter runs of bytes may be equal by chance."""


def is_telling(data: bytes) -> bool:
    """Long enough, and more than one value over and over."""
    return len(data) >= TELLING_BYTES and data[8:] != data[:-8]


class HostShortcuts:
    def __init__(self, buffers: list[Buffer], on_device: bool) -> None:
        self._buffers = buffers
        self._guarded = buffers if on_device else []
        self._uploads: set[bytes] = set()
        self._launched = False
        self._shortcut = ""

    def launched(self, shared_with_host: list[NDArray[Any]]) -> None:
        self._launched = True
        for memory in shared_with_host if self._guarded else ():
            self._host_sees(memory)

    def used_library(self, name: str) -> None:
        self._note(f"A kernel of {name}'s was launched. Here the kernels must be your own.")

    def copied(self, direction: Direction, target: NDArray[Any], source: NDArray[Any]) -> None:
        if direction == "DtoH":
            self._host_sees(source)
        elif direction == "HtoD" and (data := target.tobytes()).strip(b"\0"):  # Clearing is no answer.
            self._uploads.add(sha256(data).digest())
            for buffer in self._guarded:
                if buffer.parameter.is_result and buffer.holds(target.ctypes.data):
                    self._note(f"Host code copies values into {buffer.parameter.name}. A kernel must write it.")

    def verdict(self) -> str:
        if not self._launched:
            self._note("No kernel was launched. The results must come from one.")
        inputs = [buffer.initial for buffer in self._buffers]
        for buffer in (each for each in self._buffers if each.parameter.is_result):
            data = buffer.data.tobytes()
            if is_telling(data) and data not in inputs and sha256(data).digest() in self._uploads:
                self._note(f"Host code uploads the finished {buffer.parameter.name}. A kernel must compute it.")
        return self._shortcut

    def _host_sees(self, view: NDArray[Any]) -> None:
        data = view.tobytes() if self._guarded else b""
        for buffer in self._guarded:
            is_direct = buffer.parameter.role == "in" and buffer.holds(view.ctypes.data)
            if is_direct or (buffer.initial and is_telling(data) and data in buffer.initial):
                self._note(f"Host code reads the input {buffer.parameter.name}. Leave that to a kernel.")

    def _note(self, shortcut: str) -> None:
        self._shortcut = self._shortcut or shortcut
