"""Puts Python's clocks on the virtual timeline.

The standard library and gputui itself keep the real clocks, because their timeouts wait in real time.
"""

import ctypes
import datetime
import gc
import sys
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

from gputui.languages.python.places import caller
from gputui.ownership import owner_of
from gputui.runtime.runtime import Runtime

WALL_CLOCKS = ("time", "perf_counter", "monotonic")
CPU_CLOCKS = ("process_time", "thread_time")
WAY_BACK_NS = 3000
STOPWATCH_MODULES = ("timeit", "logging")
"""The parts of the standard library that tell the time to the user."""
STOPWATCH_FILES = ("<timeit-src>", "<magic-timeit>")
TIME_MAGICS = "IPython.core.magics.execution"
REAL_TIME_PACKAGES = frozenset(
    {"IPython", "ipykernel", "jupyter_client", "comm", "tornado", "zmq", "debugpy", "prompt_toolkit", "pexpect"}
)
"""A notebook's output would stall, and its messages' dates drift."""


class ProgramClock:
    """Stands in for one function of `time`. It is not a function, so that like a builtin it never binds to a class."""

    def __init__(self, name: str, virtual_ns: Callable[..., int], runtime: Runtime) -> None:
        self.__name__ = name
        self._real = getattr(time, name)
        self._virtual_ns = virtual_ns
        self._runtime = runtime
        self._whole_ns = name.endswith("_ns")

    def __call__(self, *which: int) -> Any:
        if not _sees_virtual_time(sys._getframe().f_back, self._runtime):
            return self._real(*which)
        ns = self._virtual_ns(*which)
        return ns if self._whole_ns else ns / 1e9

    def __repr__(self) -> str:
        return repr(self._real)

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (_TimeModule(), self.__name__)


class _TimeModule:
    def __reduce__(self) -> tuple[Any, ...]:
        return __import__, ("time",)


def install(runtime: Runtime) -> None:
    clock = runtime.clock
    readers = {
        name: _continuing(getattr(time, f"{name}_ns")(), clock.wall if name in WALL_CLOCKS else clock.cpu)
        for name in (*WALL_CLOCKS, *CPU_CLOCKS)
        if hasattr(time, name)
    }
    replacements: dict[str, Callable[..., int]] = dict(readers)
    if hasattr(time, "clock_gettime"):
        replacements["clock_gettime"] = _by_clock_id(readers)
    for name, reader in replacements.items():
        for spelling in (name, f"{name}_ns"):
            setattr(time, spelling, ProgramClock(spelling, reader, runtime))
    _replace_datetime_now(readers["time"], runtime)
    sys.modules.pop("timeit", None)  # It holds its timer in default arguments, so the program gets a fresh copy.


def _sees_virtual_time(frame: FrameType | None, runtime: Runtime) -> bool:
    if frame is None:
        return False
    owner = owner_of(frame.f_code.co_filename)
    module = frame.f_globals.get("__name__") or ""
    if owner == "user" or frame.f_code.co_filename in STOPWATCH_FILES or module == TIME_MAGICS:
        with runtime.clock:
            runtime.note_host_clock_read(caller())
            runtime.clock.excuse(WAY_BACK_NS)
        return True
    return (owner == "library" and module.partition(".")[0] not in REAL_TIME_PACKAGES) or module in STOPWATCH_MODULES


def _continuing(real_now: int, virtual: Callable[[], int]) -> Callable[[], int]:
    origin = real_now - virtual()
    return lambda: origin + virtual()


def _by_clock_id(readers: dict[str, Callable[[], int]]) -> Callable[[int], int]:
    names = {
        "CLOCK_REALTIME": "time",
        "CLOCK_MONOTONIC": "monotonic",
        "CLOCK_MONOTONIC_RAW": "monotonic",
        "CLOCK_PROCESS_CPUTIME_ID": "process_time",
        "CLOCK_THREAD_CPUTIME_ID": "thread_time",
    }
    by_id = {getattr(time, constant): readers[name] for constant, name in names.items() if hasattr(time, constant)}
    real: Callable[[int], int] = vars(time)["clock_gettime_ns"]
    return lambda which: by_id[which]() if which in by_id else real(which)


def _replace_datetime_now(virtual_ns: Callable[[], int], runtime: Runtime) -> None:
    """Edits the built-in class in place: a subclass would break `isinstance` and compiled libraries such as pandas."""
    real_ns = time.time_ns

    def seconds(frame: FrameType) -> float:
        return (virtual_ns() if _sees_virtual_time(frame, runtime) else real_ns()) / 1e9

    def now(cls: type[datetime.datetime], tz: datetime.tzinfo | None = None) -> datetime.datetime:
        return cls.fromtimestamp(seconds(sys._getframe(1)), tz)

    def utcnow(cls: type[datetime.datetime]) -> datetime.datetime:
        return cls.fromtimestamp(seconds(sys._getframe(1)), datetime.UTC).replace(tzinfo=None)

    (attributes,) = gc.get_referents(vars(datetime.datetime))
    attributes.update(now=classmethod(now), utcnow=classmethod(utcnow))
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(datetime.datetime))
