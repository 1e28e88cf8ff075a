"""The heap behind a kernel's `malloc` and `new`."""

from gputui.device.occupancy import round_up
from gputui.executor.memory import Allocation

ALIGNMENT = 16
GAP = 16
"""Left unused before each block, so that the checker sees an overrun."""


class DeviceHeap:
    def __init__(self, allocation: Allocation) -> None:
        self.allocation = allocation
        self.sizes: dict[int, int] = {}
        """What each live block was asked to hold, by its address."""
        self._ends = {allocation.address: allocation.address + allocation.size}
        self._starts = {allocation.address + allocation.size: allocation.address}
        """The free stretches, from either side, so that neighbours can be joined."""

    def allocate(self, size: int) -> int:
        """0 if it does not fit."""
        length = GAP + round_up(size, ALIGNMENT)
        start = next((start for start, end in reversed(self._ends.items()) if end - start >= length), 0)
        if not (size and start):
            return 0
        end = self._ends.pop(start)
        del self._starts[end]
        if start + length < end:
            self._ends[start + length], self._starts[end] = end, start + length
        self.sizes[start + GAP] = size
        return start + GAP

    def free(self, address: int) -> int:
        """Returns the block's size, or 0 if there is no such block."""
        if size := self.sizes.pop(address, 0):
            start, end = address - GAP, address + round_up(size, ALIGNMENT)
            start, end = self._starts.pop(start, start), self._ends.pop(end, end)
            self._ends[start], self._starts[end] = end, start
        return size

    def copy(self) -> "DeviceHeap":
        twin = DeviceHeap(self.allocation)
        twin.sizes, twin._ends, twin._starts = self.sizes.copy(), self._ends.copy(), self._starts.copy()
        return twin
