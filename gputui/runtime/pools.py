"""Memory pools, which keep what has been freed so that the next allocation need not ask the driver."""

from dataclasses import dataclass

from gputui.device.occupancy import round_up
from gputui.executor.memory import Allocation
from gputui.runtime.heap import Heap
from gputui.runtime.observer import Observer
from gputui.runtime.timeline import Awaited

RESERVING_UNIT = 32 << 20


@dataclass(eq=False)
class Pool:
    release_threshold: int = 0
    """What it may keep when the host waits for the device."""
    reserved: int = 0
    most_reserved: int = 0
    used: int = 0
    most_used: int = 0

    def trim(self, kept: int) -> None:
        self.reserved = min(self.reserved, round_up(max(kept, self.used), RESERVING_UNIT))


class Pools(Observer):
    def __init__(self, heap: Heap) -> None:
        self._heap = heap
        self._owners: dict[Allocation, Pool] = {}
        self._with_spare: set[Pool] = set()

    def allocate(self, pool: Pool, size: int) -> Allocation:
        allocation = self._heap.allocate(size, from_pool=True)
        self._owners[allocation] = pool
        pool.used += size
        if pool.used > pool.reserved:
            self._heap.pay_for_allocation(more := round_up(pool.used - pool.reserved, RESERVING_UNIT))
            pool.reserved += more
        pool.most_used, pool.most_reserved = max(pool.most_used, pool.used), max(pool.most_reserved, pool.reserved)
        return allocation

    def released(self, allocation: Allocation) -> None:
        if pool := self._owners.pop(allocation, None):
            pool.used -= allocation.size
            self._with_spare.add(pool)

    def host_waited(self, what: Awaited) -> None:
        while self._with_spare:
            pool = self._with_spare.pop()
            pool.trim(pool.release_threshold)
