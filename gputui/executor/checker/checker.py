"""Keeps the checker's state from launch to launch, and lends it to the native code for each."""

import ctypes
from functools import cache
from math import prod
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import NDArray

from gputui.device.spec import Device
from gputui.executor import abi
from gputui.executor.checker.findings import LaunchContext, problems
from gputui.executor.checker.notes import MOST_LINES, Notes
from gputui.executor.kernel import Kernel, LaunchConfig, place_of
from gputui.executor.memory import Allocation, Bytes, Memory
from gputui.executor.prints import PrintBuffer, format_text
from gputui.ir.code import Parameter
from gputui.problem import Place, Problem

MOST_FINDINGS = 512
Ranges = NDArray[np.int64]
DESCRIBE = ctypes.CFUNCTYPE(ctypes.c_uint64, ctypes.c_void_p, ctypes.c_uint32, ctypes.c_uint64, ctypes.c_uint64)


class Footprint(NamedTuple):
    """Rows of sorted [start, end) offsets into one allocation."""

    reads: Ranges
    writes: Ranges
    atomics: Ranges
    """These are among the writes too."""
    reader: Place | None
    """A line that read the allocation, and then one that wrote it."""
    writer: Place | None


class Checker:
    def __init__(self, device: Device, memory: Memory, prints: PrintBuffer) -> None:
        self.exact_footprints = False
        """Otherwise each is one enclosing range."""
        self._device = device
        self._memory = memory
        self._prints = prints
        self._notes = cache(Notes)
        self._written: WeakKeyDictionary[Allocation, Bytes | None] = WeakKeyDictionary()
        self._findings = (abi.Finding * MOST_FINDINGS)()
        self._describe = DESCRIBE(self._keep_text)

    def written(self, view: NDArray[Any]) -> None:
        allocation = self._memory.holding(view.ctypes.data)
        if allocation and view.nbytes == allocation.size:
            self._written[allocation] = None
        elif (flags := self._flags_under(view)) is not None:
            flags.fill(True)

    def copied(self, target: NDArray[Any], source: NDArray[Any]) -> None:
        flags = self._flags_under(source)
        if flags is None or flags.all() or flags.size != target.nbytes:
            self.written(target)
        elif (target_flags := self._flags_under(target)) is not None:
            target_flags[...] = flags.reshape(target_flags.shape)

    def unwritten_bytes(self, view: NDArray[Any]) -> int:
        flags = self._flags_under(view)
        return 0 if flags is None else flags.size - int(np.count_nonzero(flags))

    def begin(self, kernel: Kernel, config: LaunchConfig, parameters: bytes) -> int:
        """Returns the address of the native `Checker` for one launch."""
        notes, allocations = self._notes(kernel), self._memory.allocations()
        block_bits = max(5, (prod(config.block) - 1).bit_length())
        self._context = LaunchContext(kernel, config, parameters, self._memory, self._device, notes.lines, block_bits)
        writable = self._writable(kernel, notes, parameters)
        self._marks = {each: np.zeros(each.size, np.uint8) for each in allocations if self.exact_footprints}
        self._shadows = (abi.Shadow * len(allocations))()
        for allocation, shadow in zip(allocations, self._shadows, strict=True):
            shadow.written, shadow.marks = _address(self._flags(allocation)), _address(self._marks.get(allocation))
            shadow.watched = writable is None or allocation in writable
            shadow.low[:] = [allocation.size] * 3
        self._published = np.zeros(min(prod(config.grid) << block_bits, 1 << 32) // 32 * abi.Scope.SCOPES, np.uint32)
        self._peek_lines = np.zeros(MOST_LINES + 1, np.uint8)
        self._native = abi.Checker(
            shadows=ctypes.addressof(self._shadows),
            notes=notes.table.ctypes.data,
            findings=ctypes.addressof(self._findings),
            finding_capacity=MOST_FINDINGS,
            published=self._published.ctypes.data,
            peek_lines=self._peek_lines.ctypes.data,
            describe=ctypes.cast(self._describe, ctypes.c_void_p).value,
            block_bits=block_bits,
        )
        return ctypes.addressof(self._native)

    def end(self) -> tuple[list[Problem], dict[Allocation, Footprint]]:
        footprints = {}
        for allocation, shadow in zip(self._memory.allocations(), self._shadows, strict=True):
            if any(shadow.high):
                footprints[allocation] = _footprint(shadow, self._marks.get(allocation), self._context.kernel)
            flags, access = self._written.get(allocation), abi.Access.STORE
            if flags is not None and shadow.high[access] - shadow.low[access] == allocation.size and flags.all():
                self._written[allocation] = None
        self._marks = {}
        peeks = set(np.flatnonzero(self._peek_lines[1:]).tolist())
        return problems(self._findings[: self._native.finding_count], self._context, peeks), footprints

    def _writable(self, kernel: Kernel, notes: Notes, parameters: bytes) -> set[Allocation | None] | None:
        if None in notes.written:
            return None
        addresses = (
            int.from_bytes(parameters[root.offset : root.offset + 8], "little")
            if isinstance(root, Parameter)
            else kernel.addresses[root.name]
            for root in notes.written
            if root
        )
        return set(map(self._memory.find, addresses))

    def _flags(self, allocation: Allocation) -> Bytes | None:
        """Whether each byte has been written. None says that all have."""
        if allocation not in self._written:
            self._written[allocation] = np.zeros(allocation.size, np.uint8) if allocation.kind == "device" else None
        return self._written[allocation]

    def _flags_under(self, view: NDArray[Any]) -> Bytes | None:
        allocation = self._memory.holding(byte_bounds(view)[0]) if view.size else None
        if allocation is None or (flags := self._flags(allocation)) is None:
            return None
        shape, offset = (*view.shape, view.itemsize), view.ctypes.data - allocation.host
        return np.ndarray(shape, np.uint8, flags, offset, (*view.strides, 1))

    def _keep_text(self, warp: int, lane: int, template: int, arguments: int) -> int:
        text = format_text(self._prints.reader(warp, lane), template, arguments)
        self._context.texts.append(text.decode(errors="replace"))
        return len(self._context.texts) - 1


def _address(array: Bytes | None) -> int:
    return 0 if array is None else array.ctypes.data


def _footprint(shadow: Any, marks: Bytes | None, kernel: Kernel) -> Footprint:
    def ranges(*accesses: int) -> Ranges:
        low, high = min(shadow.low[each] for each in accesses), max(shadow.high[each] for each in accesses)
        if marks is None or low >= high:
            return np.array([(low, high)] * (low < high), np.int64).reshape(-1, 2)
        touched = marks[low:high] & sum(1 << each for each in accesses) != 0
        return np.flatnonzero(np.diff(touched, prepend=False, append=False)).reshape(-1, 2) + int(low)

    load, store, atomic = abi.Access
    reader, writer, updater = (
        place_of(kernel.widened.sites[site].instruction.location) if touched else None
        for site, touched in zip(shadow.sites, shadow.high, strict=True)
    )
    return Footprint(ranges(load), ranges(store, atomic), ranges(atomic), reader, writer or updater)
