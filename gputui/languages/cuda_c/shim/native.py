"""Python's view of the shim in a loaded program. The structures are those of shim.h."""

import ctypes
import os
import time
from collections.abc import Callable, Sequence
from ctypes import POINTER, c_char_p, c_int, c_int64, c_size_t, c_uint64, c_void_p
from enum import IntEnum
from pathlib import Path

from gputui.languages.cuda_c.shim.units import Units
from gputui.problem import Place
from gputui.runtime.work import View

Serve = ctypes.CFUNCTYPE(c_int, c_char_p, c_uint64, POINTER(c_uint64))
ANSWER_TRIES, ANSWER_SECONDS = 40, 0.005


class CrashKind(IntEnum):
    NONE = 0
    BAD_ADDRESS = 1
    STACK_OVERFLOW = 2
    BAD_ARITHMETIC = 3
    BAD_INSTRUCTION = 4
    ABORTED = 5
    CLOSED_PIPE = 6
    LOCATED = 7


class Times(ctypes.Structure):
    _fields_ = (("wall", c_int64), ("cpu", c_int64))


class CrashInfo(ctypes.Structure):
    _fields_ = (("kind", c_int64), ("address", c_uint64), ("frames", c_uint64 * 64))


FaultHandler = ctypes.CFUNCTYPE(c_int, c_uint64, POINTER(CrashInfo))


class Bridge(ctypes.Structure):
    _fields_ = (
        ("serve", Serve),
        ("host", Times),
        ("lead", Times),
        ("crash", CrashInfo),
        ("location", CrashInfo),
        ("handle_page_fault", FaultHandler),
        ("notes_callers", c_int64),
        ("callers", c_uint64 * 64),
    )


class BadPointer(Exception):
    """The program gave an API call a host pointer on which the real runtime would crash."""

    def __init__(self, address: int) -> None:
        self.address = address


class Native:
    def __init__(self, path: Path) -> None:
        self._library = library = ctypes.CDLL(str(path))
        self.bridge = Bridge.in_dll(library, "gputui_bridge")
        self.units = Units(library)
        library.gputui_move.argtypes = c_void_p, c_void_p, c_size_t
        library.gputui_print.argtypes = c_char_p, c_size_t
        library.gputui_run.argtypes = c_void_p, c_void_p, c_int, c_void_p, c_void_p

    def run(self, arguments: Sequence[str], serve: Callable[..., int]) -> None:
        """Runs the program on this thread, and never returns."""
        self.bridge.serve = Serve(serve)
        constructors = (c_void_p * (len(self.units.constructors) + 1))(*self.units.constructors)
        argv, environment = _strings(arguments), _strings([f"{name}={value}" for name, value in os.environ.items()])
        self._library.gputui_run(constructors, self.units.main, len(arguments), argv, environment)

    def catch_faults(self, handle_page_fault: Callable[[int, Place | None], bool]) -> None:
        """`handle_page_fault` hears of each bad access and its line, and may have it tried again."""
        self.bridge.handle_page_fault = FaultHandler(
            lambda address, where: handle_page_fault(address, self.units.innermost(where[0].frames))
        )

    def caller(self, site: int) -> Place | None:
        """The user's line behind the current call, which was made from `site`."""
        place = self.units.place(site)
        return self.units.innermost(self.bridge.callers) if self.bridge.notes_callers and not place else place

    def move(self, to: int, source: int, size: int) -> None:
        if bad := self._library.gputui_move(to, source, size):
            raise BadPointer(source if bad == 1 else to)

    def move_rows(self, target: View, source: View) -> None:
        """Both are slices of rows of bytes."""
        if target.flags.c_contiguous and source.flags.c_contiguous:
            self.move(target.ctypes.data, source.ctypes.data, target.nbytes)
        else:
            for rows in zip(target, source, strict=True):
                self.move_rows(*rows)

    def print(self, text: bytes) -> None:
        self._library.gputui_print(text, len(text))

    def flush(self) -> None:
        self._library.gputui_flush()

    def executing(self) -> Place | None:
        """The line that the program's main thread is on."""
        location = self.bridge.location
        location.kind = CrashKind.NONE
        self._library.gputui_locate_main_thread()
        for _ in range(ANSWER_TRIES):
            if location.kind:
                return self.units.innermost(location.frames)
            time.sleep(ANSWER_SECONDS)
        return None


def _strings(texts: Sequence[str]) -> "ctypes.Array[c_char_p]":
    """Writable, as C's are."""
    buffers = [ctypes.create_string_buffer(os.fsencode(text)) for text in texts]
    return (c_char_p * (len(texts) + 1))(*(ctypes.cast(buffer, c_char_p) for buffer in buffers))
