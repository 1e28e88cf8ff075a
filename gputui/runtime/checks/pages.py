"""Page protection, and a handler for the faults that it causes in a Python program. The C shim has its own."""

import ctypes
import mmap
import signal
import sys
from collections.abc import Callable
from ctypes import c_int, c_size_t, c_void_p
from enum import IntEnum

PAGE = mmap.PAGESIZE
FaultHandler = Callable[[int], bool]
"""Takes the address of a fault, and says whether the access may now be tried again."""
_handlers: list[object] = []
"""Native code holds these, so they must never be collected."""


if sys.platform == "win32":
    ACCESS_VIOLATION, TRY_AGAIN = 0xC000_0005, -1
    _kernel32 = ctypes.WinDLL("kernel32")
    _Handler = ctypes.WINFUNCTYPE(ctypes.c_long, ctypes.POINTER(ctypes.POINTER(ctypes.c_uint64)))

    class Allow(IntEnum):
        NOTHING, READING, ALL = 1, 2, 4

    def protect(pages: range, allow: Allow) -> None:
        _kernel32.VirtualProtect(c_void_p(pages.start), c_size_t(len(pages)), int(allow), ctypes.byref(c_int()))

    def catch_faults(handle_page_fault: FaultHandler) -> None:
        def handler(pointers: "ctypes._Pointer[ctypes._Pointer[ctypes.c_uint64]]") -> int:
            code, address = pointers[0][0] & 0xFFFF_FFFF, pointers[0][5]  # Words of an EXCEPTION_RECORD.
            return TRY_AGAIN if code == ACCESS_VIOLATION and handle_page_fault(address) else 0

        _handlers.append(_Handler(handler))
        _kernel32.AddVectoredExceptionHandler(1, _handlers[-1])

else:
    _libc = ctypes.CDLL(None)
    _Handler = ctypes.CFUNCTYPE(None, c_int, ctypes.POINTER(ctypes.c_uint64), c_void_p)
    SA_SIGINFO, MASK_BYTES, ADDRESS_WORD = (0x40, 4, 3) if sys.platform == "darwin" else (4, 128, 2)

    class Allow(IntEnum):
        NOTHING, READING, ALL = 0, 1, 3

    class _Action(ctypes.Structure):
        _fields_ = (("handler", _Handler), ("mask", ctypes.c_char * MASK_BYTES), ("flags", c_int), ("spare", c_void_p))

    def protect(pages: range, allow: Allow) -> None:
        _libc.mprotect(c_void_p(pages.start), c_size_t(len(pages)), int(allow))

    def catch_faults(handle_page_fault: FaultHandler) -> None:
        earlier = {int(number): _Action() for number in (signal.SIGSEGV, signal.SIGBUS)}

        def handler(number: int, details: "ctypes._Pointer[ctypes.c_uint64]", context: int) -> None:
            if not handle_page_fault(
                details[ADDRESS_WORD]
            ):  # A true crash. It recurs, and the earlier handler tells of it.
                _libc.sigaction(number, ctypes.byref(earlier[number]), None)

        action = _Action(handler=_Handler(handler), flags=SA_SIGINFO)
        for number, saved in earlier.items():
            _libc.sigaction(number, ctypes.byref(action), ctypes.byref(saved))
        _handlers.append(action)
