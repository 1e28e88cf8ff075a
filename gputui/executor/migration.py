"""Managed memory, which the driver moves a few pages at a time to whichever side touches it."""

import mmap
from enum import IntEnum
from weakref import WeakKeyDictionary

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from gputui.device.spec import Device
from gputui.device.transfer import link_of
from gputui.executor import host_pages
from gputui.executor.memory import GRANULE, PAGE, Allocation, Bytes
from gputui.profile.profile import Direction, Migrations, Transfers

Chosen = NDArray[np.bool_]
"""A flag for each granule of an allocation."""
LONGEST_TRANSFER = 2 << 20


class Home(IntEnum):
    NOWHERE, HOST, DEVICE = range(3)


class Migration:
    """The host's use of a granule is noticed when the GPU next wants it, or when it is freed."""

    def __init__(self, device: Device) -> None:
        self.totals = Migrations()
        self._device = device
        self._homes: WeakKeyDictionary[Allocation, Bytes] = WeakKeyDictionary()
        self._samples: WeakKeyDictionary[Allocation, NDArray[np.int16]] = WeakKeyDictionary()

    def before_launch(self, managed: list[Allocation]) -> None:
        """Memory that has no second mapping must be looked at before a kernel changes it."""
        for allocation in managed:
            if allocation.twin is None:
                self.notice_host(allocation)

    def fault_in(self, touched: list[Allocation], was_sampled: bool) -> float:
        """Brings what a kernel has touched. Returns the time for which it stalled."""
        stalls, ns = self._device.stalls, 0.0
        for allocation in touched:
            assert allocation.granules is not None
            flagged, wanted = np.flatnonzero(allocation.granules), np.zeros(len(allocation.granules), bool)
            allocation.granules.fill(0)
            if len(flagged):
                wanted[slice(flagged[0], flagged[-1] + 1) if was_sampled else flagged] = True
                unit = stalls.migration_unit // GRANULE
                wanted = np.logical_or.reduceat(wanted, range(0, len(wanted), unit)).repeat(unit)[: len(wanted)]
                moved, fresh = self.move(allocation, wanted, Home.DEVICE)
                ns += moved / stalls.migration_rate + fresh / stalls.populate_rate
        if ns:
            ns += stalls.page_fault + stalls.first_fault * (not self.totals.fault_ns)
            self.totals = replace(self.totals, fault_ns=self.totals.fault_ns + round(ns))
        return ns

    def move(self, allocation: Allocation, wanted: Chosen, to: Home, by_faults: bool = True) -> tuple[int, int]:
        """Returns the bytes that crossed the bus, and those that had been nowhere."""
        span = _span(wanted)
        if allocation.twin is not None or not by_faults:
            self.notice_host(allocation, span)
        homes = self._homes_of(allocation)
        crossing, fresh = wanted & (homes != to) & (homes != Home.NOWHERE), wanted & (homes == Home.NOWHERE)
        homes[wanted] = to
        ns = self._log("HtoD" if to is Home.DEVICE else "DtoH", _transfers(allocation, crossing))
        if not by_faults and to is Home.DEVICE:
            self.totals = replace(self.totals, prefetch_ns=self.totals.prefetch_ns + ns)
        if by_faults and (faults := len(_transfers(allocation, crossing | fresh))):
            self.totals = replace(self.totals, fault_groups=self.totals.fault_groups + faults)
        if allocation.twin is None:
            self._samples[allocation] = _sample(allocation)
        elif crossing.any():
            host_pages.forget_use(allocation.host + span.start * GRANULE, (span.stop - span.start) * GRANULE)
        return sum(_transfers(allocation, crossing)), sum(_transfers(allocation, fresh))

    def populate(self, allocation: Allocation, wanted: Chosen) -> None:
        """A copy or a memset writes each granule where it is, and on the GPU if it is nowhere."""
        self.notice_host(allocation, _span(wanted))
        homes = self._homes_of(allocation)
        homes[wanted & (homes == Home.NOWHERE)] = Home.DEVICE

    def notice_host(self, allocation: Allocation, span: slice = slice(None)) -> None:
        homes = self._homes_of(allocation)
        first, end, _ = span.indices(len(homes))
        used = np.zeros(len(homes), bool)
        if allocation.twin is None:
            used = (_sample(allocation) != self._samples.get(allocation, -1)).any(axis=1)
        elif first < end:
            pages = host_pages.used_pages(allocation.host + first * GRANULE, (end - first) * GRANULE)
            used[first:end] = pages.reshape(-1, GRANULE // mmap.PAGESIZE).any(axis=1)
        if (returned := used & (homes == Home.DEVICE)).any():
            self._log("DtoH", _transfers(allocation, returned))
            self.totals = replace(self.totals, host_faults=self.totals.host_faults + int(returned.sum()))
        homes[used] = Home.HOST

    def _homes_of(self, allocation: Allocation) -> Bytes:
        if allocation not in self._homes:
            self._homes[allocation] = np.zeros(-(-allocation.size // GRANULE), np.uint8)
        return self._homes[allocation]

    def _log(self, direction: Direction, sizes: list[int]) -> int:
        """Returns their time on the bus."""
        if not sizes:
            return 0
        link, field = link_of(self._device, direction), "to_device" if direction == "HtoD" else "to_host"
        ns = round(len(sizes) * link.latency + sum(sizes) / link.rate)
        old: Transfers = getattr(self.totals, field)
        new = Transfers(
            count=old.count + len(sizes),
            bytes=old.bytes + sum(sizes),
            smallest=min(*sizes, old.smallest or sizes[0]),
            largest=max(*sizes, old.largest),
            ns=old.ns + ns,
        )
        self.totals = replace(self.totals, **{field: new})
        return ns


def granules_of(allocation: Allocation, offset: int, size: int) -> Chosen:
    chosen = np.zeros(-(-allocation.size // GRANULE), bool)
    chosen[offset // GRANULE : -(-(offset + size) // GRANULE)] = True
    return chosen


def _span(chosen: Chosen) -> slice:
    (numbers,) = chosen.nonzero()
    return slice(int(numbers[0]), int(numbers[-1]) + 1) if len(numbers) else slice(0, 0)


def _transfers(allocation: Allocation, chosen: Chosen) -> list[int]:
    """The sizes in which neighbouring granules travel."""
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False)) * GRANULE
    runs = np.minimum(edges, allocation.size + -allocation.size % PAGE).reshape(-1, 2).tolist()
    return [min(LONGEST_TRANSFER, end - at) for start, end in runs for at in range(start, end, LONGEST_TRANSFER)]


def _sample(allocation: Allocation) -> NDArray[np.int16]:
    """The first bytes of each granule. Where the system does not say what the host used, a change in them does."""
    starts = np.arange(0, allocation.size, GRANULE)
    return np.array(allocation.data[np.minimum(starts[:, None] + np.arange(16), allocation.size - 1)], np.int16)
