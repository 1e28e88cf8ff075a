"""What requests to memory took, against the least that their bytes needed."""

from math import ceil
from typing import NamedTuple

from gputui.profile.analysis import Counters
from gputui.profile.constants import LINE_BYTES, SECTOR_BYTES

WASTEFUL = 1.7
"""A misaligned access takes a little more than it needs, which is not worth a word."""


class Traffic(NamedTuple):
    requests: int
    used: int
    """Sectors of global memory, or passes through the banks."""
    needed: float

    @property
    def waste(self) -> float:
        return self.used - self.needed if self.requests and self.used >= WASTEFUL * self.needed else 0

    def compared(self, unit: str) -> str:
        return f"{self.used / self.requests:.3g} {unit} a request where {ceil(self.needed / self.requests)} would do"


def _traffic(requests: int, used: int, size: int, unit: int) -> Traffic:
    return Traffic(requests, used, min(used, max(requests, size / unit)))


def loads(c: Counters) -> Traffic:
    return _traffic(c.global_load_requests, c.global_load_sectors, c.global_load_bytes, SECTOR_BYTES)


def stores(c: Counters) -> Traffic:
    return _traffic(c.global_store_requests, c.global_store_sectors, c.global_store_bytes, SECTOR_BYTES)


def shared(c: Counters) -> Traffic:
    requests, size = c.shared_load_requests + c.shared_store_requests, c.shared_load_bytes + c.shared_store_bytes
    return _traffic(requests, c.shared_load_wavefronts + c.shared_store_wavefronts, size, LINE_BYTES)
