"""The L1 and the L2, simulated on the samples that native/trace.h notes."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gputui.device.spec import Device, MemorySpec
from gputui.executor import abi
from gputui.executor.jit import support
from gputui.profile.constants import LINE_BYTES, SECTOR_BYTES

Table = NDArray[np.uint64]
WAVE_SHIFT = 40
SAMPLED_LINES = 2048
"""About how many of the L2's lines are followed."""
L1_ACCESSES, L2_ACCESSES = 1 << 17, 1 << 19


class Cache:
    def __init__(self, lines: float, fill: int, memory: MemorySpec) -> None:
        self.ways = np.zeros((max(1, round(lines / abi.WAYS)) * abi.WAYS, abi.words(abi.Way)), np.uint64)
        self._native = abi.Cache(
            self.ways.ctypes.data, len(self.ways) // abi.WAYS, fill, memory.dram_burst, memory.dram_lone_burst
        )

    def replay(self, sites: Table, accesses: Table) -> Table:
        """Returns a row of `Misses` for each site."""
        misses = np.zeros((len(sites), abi.words(abi.Misses)), np.uint64)
        if len(accesses):
            spare = np.empty_like(accesses[::2])
            pointers = (each.ctypes.data for each in (sites, accesses))
            _replay()(ctypes.addressof(self._native), *pointers, len(accesses), spare.ctypes.data, misses.ctypes.data)
        return misses


class Traces:
    """One worker's room for its samples. Pages that are never written cost nothing."""

    def __init__(self) -> None:
        self.l1, self.l2 = (
            np.empty((size, abi.words(abi.CacheAccess)), np.uint64) for size in (L1_ACCESSES, L2_ACCESSES)
        )


class Caches:
    """The L2 keeps its contents from one launch to the next. An L1 starts each launch empty."""

    def __init__(self, device: Device) -> None:
        self._device = device
        lines = device.memory.l2_size * device.memory.l2_usable / LINE_BYTES
        self.rate = min(SAMPLED_LINES / lines, 1 / 8) if lines else 0
        self.sampled_below = int(self.rate * 2**32)
        self.l2 = Cache(lines * self.rate, SECTOR_BYTES, device.memory)
        self.traces = cache(lambda worker: Traces())

    @contextmanager
    def traces_kept(self, worker: Any) -> Iterator[None]:
        """While other launches run in the middle of one that has a single worker."""
        traces = self.traces(0)
        l1, l2 = traces.l1[: worker.l1.size].copy(), traces.l2[: worker.l2.size].copy()
        yield
        traces.l1[: len(l1)], traces.l2[: len(l2)] = l1, l2

    def l1_misses(self, sites: Table, workers: Sequence[Any], shared_in_use: int, read_only: list[int]) -> Table:
        """Where there is no L1, the sites in `read_only` may have a cache of their own."""
        memory = self._device.memory
        carved = memory.l1_holds_shared * max(memory.smallest_carve_out, 1 << (shared_in_use - 1).bit_length())
        size = memory.l1_size - min(carved, self._device.limits.shared_per_sm)
        accesses = np.concatenate([self.traces(n).l1[: worker.l1.size] for n, worker in enumerate(workers)])
        if not memory.l1_size:
            size = memory.read_only_size
            accesses = accesses[np.isin(accesses[:, 1] % 2**32, read_only if size else [])]
        fill = LINE_BYTES if self._device.compute_capability[0] == 2 else SECTOR_BYTES
        return Cache(size / LINE_BYTES, fill, memory).replay(sites, accesses)

    def l2_accesses(self, workers: Sequence[Any]) -> Table:
        accesses = np.concatenate([self.traces(number).l2[: worker.l2.size] for number, worker in enumerate(workers)])
        if len(accesses) >= L2_ACCESSES:  # Keeps the waves that no worker can have cut short, however many there are.
            waves = accesses[:, 0] >> WAVE_SHIFT
            accesses = accesses[waves < np.partition(waves, L2_ACCESSES - 1)[L2_ACCESSES - 1]]
        return accesses

    def followed(self, first: int, end: int) -> Table:
        """Those of a range of lines that the sample holds."""
        hashes = np.arange(first % 2**25, first % 2**25 + end - first, dtype=np.uint32)
        hashes &= 2**25 - 1  # In place, since every copy and array operation pays for this.
        hashes *= 0x9E3779B1
        return (np.flatnonzero(hashes < self.sampled_below) + first).astype(np.uint64)

    def written(self, physical: int, size: int, from_host: bool) -> None:
        """A copy or a memset leaves its last part in the L2."""
        memory, held = self._device.memory, self.l2.ways[:, 0]
        first, end = physical // LINE_BYTES, -(-(physical + size) // LINE_BYTES)
        kept = int(memory.l2_size * (memory.l2_copy_share if from_host else memory.l2_usable)) // LINE_BYTES
        self.l2.ways[(held >= first) & (held < end - kept)] = 0
        lines = self.followed(max(first, end - kept), end)
        accesses = np.zeros((len(lines), abi.words(abi.CacheAccess)), np.uint64)
        accesses[:, 2], accesses[:, 3] = lines, 2**32 - 1
        self.l2.replay(np.array([[abi.Access.STORE, 4, 1, 4, 0, 0]], np.uint64), accesses)


@cache
def _replay() -> Callable[..., None]:
    pointer = ctypes.c_void_p
    return ctypes.CFUNCTYPE(None, pointer, pointer, pointer, ctypes.c_uint64, pointer, pointer)(
        support().address("gputui_replay")
    )
