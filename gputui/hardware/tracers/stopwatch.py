"""Puts every stopwatch round one call, on an idle GPU."""

import ctypes
import sys
import threading
from ctypes import byref, c_float, c_void_p
from time import perf_counter_ns, thread_time_ns

from gputui.hardware.setup import DRIVER


def cpu_ns() -> int:
    return 0 if sys.platform == "win32" else thread_time_ns()  # Windows counts it in ticks longer than a launch.


class LoneStopwatch(threading.local):
    def __init__(self) -> None:
        self._driver = ctypes.CDLL(DRIVER)
        self._events = c_void_p(), c_void_p()
        self._began: tuple[int, int] | None = None

    def start(self) -> None:
        driver = self._driver
        if not (driver.cuCtxSynchronize() or any(driver.cuEventCreate(byref(each), 0) for each in self._events)):
            driver.cuEventRecord(self._events[0], None)
            self._began = cpu_ns(), perf_counter_ns()

    def stop(self) -> tuple[int, int, int, int] | None:
        """The times until the call returned and until its work ended, the CPU time, and the events' time."""
        returned, driver, ms = perf_counter_ns(), self._driver, c_float()
        if not self._began:
            return None
        driver.cuEventRecord(self._events[1], None)
        driver.cuCtxSynchronize()
        synced, busy = perf_counter_ns(), cpu_ns()
        (cpu, wall), self._began = self._began, None
        driver.cuEventElapsedTime(byref(ms), *self._events)
        for event in self._events:
            driver.cuEventDestroy_v2(event)
        return returned - wall, synced - wall, busy - cpu, round(ms.value * 1e6)
