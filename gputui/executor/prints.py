"""Device `printf`: formatting, and the buffer in which text waits for a flush."""

import ctypes
import re
import struct
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

from gputui.executor.jit import support
from gputui.executor.limits import DeviceLimits

CONVERSION = re.compile(rb"%([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?(hh|h|ll|l|z|j|t|L|I64)?([diuoxXeEfFgGaAcsp%])")
LONG = "i" if ctypes.sizeof(ctypes.c_long) == 4 else "q"
"""A kernel's `long` is the host's, which on Windows has 32 bits."""
INTEGER_CODES = {b"hh": "bxxx", b"h": "hxx", None: "i", b"l": LONG}
Reader = Callable[[int], bytes]
"""Gives the bytes from a device address to the end of its region, or some thousands of them."""


def format_text(read: Reader, template: int, arguments: int) -> bytes:
    """As C's printf. The arguments lie in device memory, each aligned to its size."""
    data, offset = read(arguments), 0

    def take(code: str) -> int:
        nonlocal offset
        size = struct.calcsize(f"<{code}")
        offset += -offset % size + size
        value: int = struct.unpack(f"<{code}", data[offset - size : offset].ljust(size, b"\0"))[0]
        return value

    def convert(match: re.Match[bytes]) -> bytes:
        flags, width, precision, length, letter = match.groups()
        if letter == b"%":
            return letter
        width, precision = (b"%d" % take("i") if part == b"*" else part for part in (width, precision))
        padded = b"%" + flags + width
        exact = padded if precision is None or precision.startswith(b"-") else padded + b"." + (precision or b"0")
        if letter == b"s":
            text = read(address) if (address := take("Q")) else b"(null)"
            return (exact + b"s") % text.partition(b"\0")[0]
        if letter == b"p":
            return (padded + b"s") % (b"%#x" % address if (address := take("Q")) else b"(nil)")
        if letter == b"c":
            return (padded + b"c") % take("Bxxx")
        if letter in b"aA":
            text = re.sub(r"\.?0*p", "p", float(take("d")).hex()).encode()
            return (padded + b"s") % (text if letter == b"a" else text.upper())
        code = "d" if letter in b"eEfFgG" else INTEGER_CODES.get(length, "q")
        return (exact + letter) % take(code.upper().replace("X", "x") if letter in b"uoxX" else code)

    return CONVERSION.sub(convert, read(template).partition(b"\0")[0])


class PrintBuffer:
    def __init__(self, limits: DeviceLimits) -> None:
        self._limits = limits
        self._running: deque[bytes] = deque()
        self._ended: deque[tuple[float, deque[bytes]]] = deque()
        self._size = 0
        self._muted = False
        self._callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_uint32, ctypes.c_uint64, ctypes.c_uint64)(
            self._add
        )
        self.callback_address = ctypes.cast(self._callback, ctypes.c_void_p).value

    @property
    def pending(self) -> bool:
        return self._size > 0

    @contextmanager
    def muted(self) -> Iterator[None]:
        self._muted = True
        try:
            yield
        finally:
            self._muted = False

    def stamp(self, end: float) -> None:
        """Says when the launch that has just printed ends."""
        if self._running:
            self._ended.append((end, self._running))
            self._running = deque()

    def take(self, ended_by: float) -> bytes:
        texts: list[bytes] = []
        while self._ended and self._ended[0][0] <= ended_by:
            texts += self._ended.popleft()[1]
        self._size -= sum(map(len, texts))
        return b"".join(texts)

    @cached_property
    def _locate(self) -> Callable[..., int]:
        parameters = ctypes.c_void_p, ctypes.c_uint32, ctypes.c_uint64, ctypes.c_void_p
        return ctypes.CFUNCTYPE(ctypes.c_uint64, *parameters)(support().address("gputui_locate"))

    def reader(self, warp: int, lane: int) -> Reader:
        def read(address: int) -> bytes:
            available = ctypes.c_uint64()
            start = self._locate(warp, lane, address, ctypes.byref(available))
            return ctypes.string_at(start, min(available.value, 16384)) if start else b""

        return read

    def _add(self, warp: int, lane: int, template: int, arguments: int) -> None:
        if self._muted:
            return
        self._running.append(format_text(self.reader(warp, lane), template, arguments))
        self._size += len(self._running[-1])
        while self._size > self._limits.printf_bytes:  # It is a ring: the oldest text is lost.
            self._size -= len((self._ended[0][1] if self._ended else self._running).popleft())
            if self._ended and not self._ended[0][1]:
                self._ended.popleft()
