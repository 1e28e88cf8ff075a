"""The addresses that a kernel may touch, and the host bytes behind them."""

import bisect
import ctypes
import mmap
import sys
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from gputui.device.occupancy import round_up
from gputui.executor import host_pages
from gputui.executor.abi import GRANULE_BITS, Access, Region, Space, words
from gputui.ir.scalarise import WIDEST_ACCESS
from gputui.problem import Place

Bytes = NDArray[np.uint8]
MemoryKind = Literal["device", "pinned", "managed", "variable", "constant", "heap"]

# No platform maps anything in this range, so a device pointer used on the host faults as it would with a real GPU.
FUNCTION_WINDOW = 0x0E00_0000_0000
PARAMETER_WINDOW = 0x0F00_0000_0000
SHARED_WINDOW = 0x1000_0000_0000
LOCAL_WINDOW = 0x1100_0000_0000
DEVICE_WINDOW = range(0x1200_0000_0000, 0x5000_0000_0000)
SPACING = 1 << 26
"""Allocations lie this far apart, so that an index that overshoots one does not land in the next."""
HOST_MARGIN = 1 << 19
"""Pinned and managed allocations have this much unused on either side, for the same reason."""
PAGE = 4096
GRANULE = 1 << GRANULE_BITS
PRIVATE = mmap.ACCESS_WRITE if sys.platform == "win32" else mmap.ACCESS_COPY
"""Windows has no fork to copy for, and would not let a copy-on-write page be made plainly writable again."""
ONLY_READ = 1 << Access.LOAD
SPACES = {"constant": Space.CONSTANT, "pinned": Space.MAPPED}


@dataclass(eq=False, slots=True, weakref_slot=True)
class Allocation:
    address: int
    data: Bytes
    host: int
    """Where `data` lies in this process. Equal to `address` for memory that the host can touch too."""
    kind: MemoryKind
    place: Place | None = None
    name: str = ""
    physical: int = 0
    """The address that the caches know it by. Unlike a host address, it is the same in every run."""
    owns_its_pages: bool = False
    """Otherwise its first and last page may hold other data of this process."""
    twin: Bytes | None = None
    """Managed memory's second mapping, which the GPU uses so that the host's own use shows."""
    granules: Bytes | None = None
    """Kernels flag each part of managed memory that they touch."""
    gpu: int = 0
    writes: int = 0
    """Grows whenever the device, or a CUDA call, may have changed it."""

    @property
    def on_gpu(self) -> Bytes:
        return self.data if self.twin is None else self.twin

    @property
    def is_on_host(self) -> bool:
        return self.address == self.host

    @property
    def size(self) -> int:
        return len(self.data)


def host_bytes(address: int, size: int) -> Bytes:
    """A view of this process's own memory."""
    return (
        np.frombuffer(memoryview((ctypes.c_uint8 * size).from_address(address)), np.uint8)
        if size
        else np.empty(0, np.uint8)
    )


def with_margin(values: NDArray[Any]) -> Bytes:
    """The bytes of an array that owns them, with room for a wide access to reach over the end. It is reshaped."""
    size = values.nbytes
    values.resize(values.size + WIDEST_ACCESS, refcheck=False)
    return values.view(np.uint8)[:size]


def _region(allocation: Allocation) -> tuple[int, ...]:
    space = SPACES.get(allocation.kind, Space.GLOBAL)
    granules = 0 if allocation.granules is None else allocation.granules.ctypes.data
    return (
        allocation.address,
        allocation.size,
        allocation.on_gpu.ctypes.data,
        space,
        allocation.physical,
        granules,
        False,
    )


class Memory:
    """All GPUs share one range of addresses, as they do in CUDA."""

    def __init__(self, has_peers: bool = False) -> None:
        self.has_peers = has_peers
        self._allocations: dict[int, Allocation] = {}
        self._addresses: list[int] = []
        self._by_host: list[Allocation] = []
        self._next = DEVICE_WINDOW.start
        self._freed: deque[range] = deque(maxlen=4096)
        self.managed: list[Allocation] = []
        self._regions = np.zeros((64, words(Region)), np.uint64)

    def allocate(
        self,
        size: int,
        kind: MemoryKind = "device",
        place: Place | None = None,
        name: str = "",
        contents: Bytes | None = None,
    ) -> Allocation:
        """Fresh memory holds zeros, as it usually does on hardware. `contents` come from `with_margin`."""
        if kind in ("pinned", "managed"):
            is_watched = kind == "managed" and host_pages.CAN_TELL
            mapping = mmap.mmap(-1, size + 3 * HOST_MARGIN, access=mmap.ACCESS_WRITE if is_watched else PRIVATE)
            pages = np.frombuffer(mapping, np.uint8)
            start = HOST_MARGIN + -pages.ctypes.data % GRANULE
            twin, at = (
                host_pages.second_mapping(pages)[start : start + size] if is_watched else None,
                pages.ctypes.data + start,
            )
            return self._add(
                Allocation(at, pages[start : start + size], at, kind, place, name, owns_its_pages=True, twin=twin)
            )
        data = np.zeros(size + WIDEST_ACCESS, np.uint8)[:size] if contents is None else contents
        return self._add(Allocation(self._unused_address(size), data, data.ctypes.data, kind, place, name))

    def adopt(self, data: Bytes, kind: MemoryKind, place: Place | None = None, name: str = "") -> Allocation:
        """Makes host memory visible to kernels at its own address."""
        return self._add(Allocation(data.ctypes.data, data, data.ctypes.data, kind, place, name))

    def free(self, allocation: Allocation) -> None:
        if self._allocations.get(allocation.address) is allocation:
            del self._allocations[allocation.address]
            del self._addresses[row := bisect.bisect_left(self._addresses, allocation.address)]
            self._move_rows(row + 1, row, len(self._addresses) - row)
            allocation.writes += 1
            start = bisect.bisect_left(self._by_host, allocation.host, key=lambda each: each.host)
            del self._by_host[self._by_host.index(allocation, start)]
            if allocation.kind == "managed":
                self.managed.remove(allocation)
            self._freed.append(range(allocation.address, allocation.address + max(allocation.size, 1)))

    def was_freed(self, address: int) -> bool:
        """Whether one of the latest frees took this address away."""
        return self.find(address) is None and any(address in span for span in self._freed)

    def allocations(self) -> list[Allocation]:
        """In the order of `regions`."""
        return [self._allocations[address] for address in self._addresses]

    def find(self, address: int) -> Allocation | None:
        """The allocation that holds `address`."""
        index = bisect.bisect_right(self._addresses, address)
        if not index:
            return None
        allocation = self._allocations[self._addresses[index - 1]]
        return allocation if address < allocation.address + max(allocation.size, 1) else None

    def holding(self, host: int) -> Allocation | None:
        """The allocation whose bytes lie at this address of the process."""
        index = bisect.bisect_right(self._by_host, host, key=lambda each: each.host)
        allocation = self._by_host[index - 1] if index else None
        return allocation if allocation and host < allocation.host + allocation.size else None

    def nearest(self, address: int, within: int) -> Allocation | None:
        """The allocation that a wild address was most likely meant for."""

        def distance(allocation: Allocation) -> int:
            return max(allocation.address - address, address - allocation.address - allocation.size, 0)

        index = bisect.bisect_right(self._addresses, address)
        near = [self._allocations[start] for start in self._addresses[max(index - 1, 0) : index + 1]]
        return min((each for each in near if distance(each) < within), key=distance, default=None)

    def view(self, address: int, size: int) -> Bytes | None:
        """The bytes of a range, or None unless one allocation holds them all."""
        allocation = self.find(address)
        if allocation is None or address + size > allocation.address + allocation.size:
            return None
        offset = address - allocation.address
        return allocation.data[offset : offset + size]

    def regions(self) -> NDArray[np.uint64]:
        """Every allocation in address order, as rows of native/machine.h's `Region`."""
        return self._regions[: len(self._addresses)]

    def take_touched(self, regions: NDArray[np.uint64]) -> dict[Allocation, int]:
        """What has been used of a launch's `regions`, with a bit for each kind of access. Writes are counted."""
        rows, touched = np.flatnonzero(regions[:, -1]), {}
        for address, accesses in regions[rows][:, (0, -1)].tolist():
            if allocation := self._allocations.get(address):
                touched[allocation] = accesses
                allocation.writes += accesses != ONLY_READ
        regions[rows, -1] = 0
        return touched

    def snapshot(self, allocations: Iterable[Allocation]) -> list[tuple[Bytes, Bytes]]:
        """The bytes of each, with a copy of them."""
        return [(each.on_gpu, each.on_gpu.copy()) for each in allocations if each.data.flags.writeable]

    def _add(self, allocation: Allocation) -> Allocation:
        on_host = allocation.is_on_host
        allocation.physical = (
            self._unused_address(allocation.size) + allocation.host % 128 if on_host else allocation.address
        )
        if allocation.kind == "managed":
            self.managed.append(allocation)
            allocation.granules = np.zeros(-(-allocation.size // GRANULE), np.uint8)
        if replaced := self._allocations.get(allocation.address):
            self.free(replaced)
        self._addresses.insert(row := bisect.bisect(self._addresses, allocation.address), allocation.address)
        if len(self._addresses) > len(self._regions):
            self._regions = np.tile(self._regions, (2, 1))
        self._move_rows(row, row + 1, len(self._addresses) - 1 - row)
        self._regions[row] = _region(allocation)
        bisect.insort(self._by_host, allocation, key=lambda each: each.host)
        self._allocations[allocation.address] = allocation
        return allocation

    def _move_rows(self, first: int, to: int, count: int) -> None:
        start, size = self._regions.ctypes.data, ctypes.sizeof(Region)
        ctypes.memmove(start + to * size, start + first * size, count * size)

    def _unused_address(self, size: int) -> int:
        """Addresses are not reused until the window runs out, so a stale pointer stays invalid."""
        span = round_up(size, SPACING) + SPACING
        while True:
            start = self._next if self._next + span < DEVICE_WINDOW.stop else DEVICE_WINDOW.start
            self._next = start + span
            index = bisect.bisect_left(self._addresses, start + span)
            before = self._allocations[self._addresses[index - 1]] if index else None
            if before is None or before.address + before.size + SPACING <= start:
                return start
