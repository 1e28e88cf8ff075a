"""Reads a trace: CUPTI's activity records, as either tracer writes them. Each line is one of

    record HEX NAME                       a record's first bytes, and the kernel's or the call's name
    clocks CORRELATION WALL CPU [LINE]    the host's clocks at a call's entry, and again at its exit
    alone CORRELATION RETURNS SYNCED CPU EVENTS   a call that was timed alone
    failed ERROR, misfit CAUSE            CUPTI or numba-cuda did not start
    end                                   nothing was lost

Later versions of a record only add fields at its end, so the layouts hold for CUDA 12 and 13.
"""

import struct
from collections.abc import Iterable
from typing import NamedTuple

COPY, MEMSET, DRIVER, RUNTIME, KERNEL, OVERHEAD, EVENT = 1, 2, 4, 5, 10, 17, 36
CALL_LAYOUT = struct.Struct("<8xQQ4xII4x")
LAYOUTS = {
    COPY: struct.Struct("<4xBBBxQQQ8xII"),
    MEMSET: struct.Struct("<8xQQQ8xII"),
    DRIVER: CALL_LAYOUT,
    RUNTIME: CALL_LAYOUT,
    KERNEL: struct.Struct("<6xH8xQQ16xI6iii8xI"),
    OVERHEAD: struct.Struct("<4xI16xQQ"),
    EVENT: struct.Struct("<4xI32xQ"),
}


class KernelRecord(NamedTuple):
    symbol: str
    registers: int
    start: int
    end: int
    stream: int
    grid: tuple[int, int, int]
    block: tuple[int, int, int]
    static_shared: int
    dynamic_shared: int
    correlation: int


class CopyRecord(NamedTuple):
    route: int
    """0 for a memset."""
    source_memory: int
    target_memory: int
    bytes: int
    start: int
    end: int
    stream: int
    correlation: int


class CallRecord(NamedTuple):
    name: str
    start: int
    end: int
    thread: int
    correlation: int


class Overhead(NamedTuple):
    cause: int
    start: int
    end: int


class ClockReading(NamedTuple):
    wall: int
    cpu: int
    line: int = 0


class LoneTimes(NamedTuple):
    returns: int
    synced: int
    cpu: int
    events: int


class Trace:
    def __init__(self, lines: Iterable[str]) -> None:
        self.works: list[KernelRecord | CopyRecord] = []
        self.calls: list[CallRecord] = []
        self.overheads: list[Overhead] = []
        self.events: dict[int, int] = {}
        """When the device reached each event, by the correlation of the call that recorded it."""
        self.readings: dict[int, list[ClockReading]] = {}
        self.alone: dict[int, LoneTimes] = {}
        self.remarks: dict[str, str] = {}
        for line in lines:
            if line.endswith("\n"):  # A killed program may leave half of one.
                self._add_line(*line[:-1].partition(" ")[::2])

    def _add_line(self, word: str, rest: str) -> None:
        if word == "record":
            digits, _, name = rest.partition(" ")
            self._add_record(bytes.fromhex(digits), name)
        elif word == "clocks":
            correlation, *reading = map(int, rest.split())
            self.readings.setdefault(correlation, []).append(ClockReading(*reading))
        elif word == "alone":
            correlation, *times = map(int, rest.split())
            self.alone[correlation] = LoneTimes(*times)
        else:
            self.remarks[word] = rest

    def _add_record(self, data: bytes, name: str) -> None:
        if (kind := int.from_bytes(data[:4], "little")) not in LAYOUTS:
            return
        fields = LAYOUTS[kind].unpack_from(data)
        if kind == KERNEL:
            self.works.append(KernelRecord._make((name, *fields[:4], fields[4:7], fields[7:10], *fields[10:])))
        elif kind in (COPY, MEMSET):
            self.works.append(CopyRecord._make(fields if kind == COPY else (0, 0, 0, *fields)))
        elif kind == OVERHEAD:
            self.overheads.append(Overhead._make(fields))
        elif kind == EVENT:
            self.events[fields[0]] = fields[1]
        else:
            self.calls.append(CallRecord._make((name, *fields)))
