"""The tracer for Python: what native.cpp does, through ctypes, so that a Python user needs no compiler."""

import atexit
import ctypes
import os
import re
import sys
from ctypes import CFUNCTYPE, POINTER, byref, c_char_p, c_size_t, c_uint32, c_void_p
from time import perf_counter_ns
from types import FrameType
from typing import Any, TextIO

from gputui.hardware.records import DRIVER, EVENT, KERNEL, LAYOUTS, RUNTIME
from gputui.hardware.tracers.stopwatch import LoneStopwatch, cpu_ns

BUFFER_BYTES, KERNEL_NAME_AT, CALL_NAME_AT, CORRELATION_AT = 8 << 20, 104, 8, 64
DOMAINS = {DRIVER: 1, RUNTIME: 2}
MOST_CALLBACKS = 2000
TIMED_CALL = re.compile("Launch|Memcpy|Memset|Synchronize")
GiveBuffer = CFUNCTYPE(None, POINTER(c_void_p), POINTER(c_size_t), POINTER(c_size_t))
TakeBuffer = CFUNCTYPE(None, c_void_p, c_uint32, c_void_p, c_size_t, c_size_t)
OnCall = CFUNCTYPE(None, c_void_p, c_uint32, c_uint32, c_void_p)


class Tracer:
    def __init__(self, library: str, trace: TextIO, program: str) -> None:
        self._cupti, self._trace, self._program = ctypes.CDLL(library), trace, program
        self._pid, self._subscriber = os.getpid(), c_void_p()
        self._buffers: dict[int, object] = {}
        self._readings: list[tuple[int, int, int, int]] = []
        self._alone: list[tuple[int, ...]] = []
        self._stopwatch = LoneStopwatch() if os.environ.get("GPUTUI_ALONE") else None
        self._callbacks = OnCall(self._on_call), GiveBuffer(self._give_buffer), TakeBuffer(self._take_buffer)

    def start(self) -> int:
        """Returns CUPTI's error, or 0."""
        cupti, (on_call, *on_buffers) = self._cupti, self._callbacks
        error = cupti.cuptiSubscribe(byref(self._subscriber), on_call, None)
        error = error or cupti.cuptiActivityRegisterCallbacks(*on_buffers)
        for kind in LAYOUTS.keys() - {EVENT}:
            error = error or cupti.cuptiActivityEnable(kind)
        if error:
            return int(error)
        stamp_events = getattr(cupti, "cuptiActivityEnableCudaEventDeviceTimestamps", None)
        if stamp_events and not stamp_events(1):
            cupti.cuptiActivityEnable(EVENT)
        for number in range(1, MOST_CALLBACKS):
            if TIMED_CALL.search(self._call_name(DRIVER, number)):
                cupti.cuptiEnableCallback(1, self._subscriber, DOMAINS[DRIVER], number)
        atexit.register(self._finish)
        return 0

    def _call_name(self, kind: int, number: int) -> str:
        name = c_char_p()
        self._cupti.cuptiGetCallbackName(DOMAINS[kind], number, byref(name))
        return (name.value or b"").decode()

    def _give_buffer(self, address: Any, size: Any, most_records: Any) -> None:
        buffer = ctypes.create_string_buffer(BUFFER_BYTES)
        address[0], size[0], most_records[0] = ctypes.addressof(buffer), BUFFER_BYTES, 0
        self._buffers[address[0]] = buffer

    def _take_buffer(self, context: int, stream: int, buffer: int, size: int, filled: int) -> None:
        record = c_void_p()
        while not self._cupti.cuptiActivityGetNextRecord(c_void_p(buffer), c_size_t(filled), byref(record)):
            address, name = record.value or 0, ""
            kind = c_uint32.from_address(address).value
            if kind == KERNEL:
                name = (c_char_p.from_address(address + KERNEL_NAME_AT).value or b"").decode(errors="replace")
            elif kind in DOMAINS:
                name = self._call_name(kind, c_uint32.from_address(address + 4).value)
            if kind in LAYOUTS:
                self._trace.write(f"record {ctypes.string_at(address, LAYOUTS[kind].size).hex()} {name}\n")
        del self._buffers[buffer]

    def _on_call(self, user_data: int, domain: int, number: int, call: int) -> None:
        """At a call's entry, and again at its exit."""
        if not self._stopwatch or b"Synchronize" in (c_char_p.from_address(call + CALL_NAME_AT).value or b""):
            self._read_clocks(call)
        elif not c_uint32.from_address(call).value:
            self._read_clocks(call)
            self._stopwatch.start()
        elif times := self._stopwatch.stop():
            self._alone.append((c_uint32.from_address(call + CORRELATION_AT).value, *times))

    def _read_clocks(self, call: int) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_filename != self._program:
            frame = frame.f_back
        correlation = c_uint32.from_address(call + CORRELATION_AT).value
        self._readings.append((correlation, perf_counter_ns(), cpu_ns(), frame.f_lineno if frame else 0))

    def _finish(self) -> None:
        """CUPTI must not call back once the interpreter has begun to shut down."""
        if os.getpid() != self._pid:
            return
        self._cupti.cuptiUnsubscribe(self._subscriber)
        for kind in LAYOUTS:
            self._cupti.cuptiActivityDisable(kind)
        self._cupti.cuptiActivityFlushAll(1)
        self._cupti.cuptiFinalize()
        self._trace.writelines("clocks {} {} {} {}\n".format(*reading) for reading in self._readings)
        self._trace.writelines("alone {} {} {} {} {}\n".format(*times) for times in self._alone)
        print("end", file=self._trace, flush=True)
