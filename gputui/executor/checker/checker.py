"""Keeps the checker's state from launch to launch, and lends it to the native code for each."""

import ctypes
from collections.abc import Callable
from functools import cache
from math import prod
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import NDArray

from gputui.executor import abi
from gputui.executor.checker.findings import problems
from gputui.executor.checker.notes import MOST_PEERS, Notes, block_bits_of
from gputui.executor.context import LaunchContext
from gputui.executor.formatting import format_text
from gputui.executor.kernel import Kernel, place_of
from gputui.executor.memory import Allocation, Bytes, Memory
from gputui.executor.services import reader
from gputui.problem import Place, Problem
from gputui.profile.constants import WARP_SIZE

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
    is_signalled: bool
    """The last write was volatile, as that of a flag for the host is."""


class Checker:
    def __init__(self, memory: Memory) -> None:
        self.exact_footprints = False
        """Otherwise each is one enclosing range."""
        self._memory = memory
        self._notes = cache(Notes)
        self._written: WeakKeyDictionary[Allocation, Bytes | None] = WeakKeyDictionary()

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

    def begin(self, context: LaunchContext) -> "CheckedLaunch":
        flags = {allocation: self._flags(allocation) for allocation in self._memory.allocations()}
        return CheckedLaunch(context, self._notes(context.kernel), flags, self.exact_footprints, self._all_written)

    def _all_written(self, allocation: Allocation) -> None:
        self._written[allocation] = None

    def _flags(self, allocation: Allocation) -> Bytes | None:
        """The `ByteState` of each byte. None says that all have been written."""
        if allocation not in self._written:
            fresh = np.zeros(allocation.size, np.uint8) if allocation.kind in ("device", "heap") else None
            if fresh is not None and allocation.kind == "heap":
                fresh.fill(abi.ByteState.UNALLOCATED)
            self._written[allocation] = fresh
        return self._written[allocation]

    def _flags_under(self, view: NDArray[Any]) -> Bytes | None:
        allocation = self._memory.holding(byte_bounds(view)[0]) if view.size else None
        if allocation is None or (flags := self._flags(allocation)) is None:
            return None
        shape, offset = (*view.shape, view.itemsize), view.ctypes.data - allocation.host
        return np.ndarray(shape, np.uint8, flags, offset, (*view.strides, 1))


class CheckedLaunch:
    """The native `Checker` of one launch, and the memory that it points to."""

    def __init__(
        self,
        context: LaunchContext,
        notes: Notes,
        flags: dict[Allocation, Bytes | None],
        exact_footprints: bool,
        all_written: Callable[[Allocation], None],
    ) -> None:
        self._context, self._notes, self._flags, self._all_written = context, notes, flags, all_written
        block_bits, writable = block_bits_of(context.config), context.writable()
        self._marks = {each: np.zeros(each.size, np.uint8) for each in flags if exact_footprints}
        self._shadows = (abi.Shadow * len(flags))()
        for allocation, shadow in zip(flags, self._shadows, strict=True):
            shadow.written, shadow.marks = _address(flags[allocation]), _address(self._marks.get(allocation))
            shadow.watched = writable is None or allocation in writable
            shadow.low[:] = [allocation.size] * 3
        warps = min(prod(context.config.grid) << block_bits, 1 << 32) // WARP_SIZE
        self._published = np.zeros(warps * abi.Scope.SCOPES, np.uint32)
        self._peeks = np.zeros(MOST_PEERS + 1, np.uint8)
        self._findings = (abi.Finding * MOST_FINDINGS)()
        self._describe: Any = DESCRIBE(self._keep_text)
        self._native = abi.Checker(
            shadows=ctypes.addressof(self._shadows),
            notes=notes.table.ctypes.data,
            findings=ctypes.addressof(self._findings),
            finding_capacity=MOST_FINDINGS,
            published=self._published.ctypes.data,
            peer_traits=notes.peer_traits.ctypes.data,
            peeks=self._peeks.ctypes.data,
            describe=ctypes.cast(self._describe, ctypes.c_void_p).value,
            block_bits=block_bits,
        )
        self.address = ctypes.addressof(self._native)

    def end(self) -> tuple[list[Problem], dict[Allocation, Footprint]]:
        footprints = {}
        for (allocation, flags), shadow in zip(self._flags.items(), self._shadows, strict=True):
            if any(shadow.high):
                footprints[allocation] = _footprint(shadow, self._marks.get(allocation), self._context.kernel)
            is_covered = shadow.high[abi.Access.STORE] - shadow.low[abi.Access.STORE] == allocation.size
            if flags is not None and is_covered and flags.all():
                self._all_written(allocation)
        self._marks, self._describe = {}, None  # The callback would keep all this alive until a collection.
        peeks = {self._notes.peers[peer] for peer in np.flatnonzero(self._peeks[1:]).tolist()}
        return problems(self._findings[: self._native.finding_count], self._context, self._notes, peeks), footprints

    def _keep_text(self, warp: int, lane: int, template: int, arguments: int) -> int:
        self._context.texts.append(format_text(reader(warp, lane), template, arguments)[0].decode(errors="replace"))
        return len(self._context.texts) - 1


def joined(footprints: list[dict[Allocation, Footprint]]) -> dict[Allocation, Footprint]:
    """Those of a kernel and its children, as one."""
    whole: dict[Allocation, list[Footprint]] = {}
    for footprint in footprints:
        for allocation, each in footprint.items():
            whole.setdefault(allocation, []).append(each)
    return {
        allocation: Footprint(
            _united([each.reads for each in parts]),
            _united([each.writes for each in parts]),
            _united([each.atomics for each in parts]),
            next((each.reader for each in parts if each.reader), None),
            next((each.writer for each in parts if each.writer), None),
            parts[-1].is_signalled,
        )
        for allocation, parts in whole.items()
    }


def _united(parts: list[Ranges]) -> Ranges:
    if not len(rows := np.concatenate(parts)):
        return rows
    starts, ends = np.sort(rows, axis=0).T
    gaps = starts[1:] > ends[:-1]
    return np.column_stack([starts[np.r_[True, gaps]], ends[np.r_[gaps, True]]])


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
    is_signalled = bool(shadow.high[store]) and kernel.widened.sites[shadow.sites[store]].instruction.is_volatile
    first, writer, updater = (
        place_of(kernel.widened.sites[site].instruction.location) if touched else None
        for site, touched in zip(shadow.sites, shadow.high, strict=True)
    )
    return Footprint(ranges(load), ranges(store, atomic), ranges(atomic), first, writer or updater, is_signalled)
