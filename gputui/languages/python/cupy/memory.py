"""Device memory, the pointers into it, and the pools that it comes from."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from gputui.device.occupancy import round_up
from gputui.executor.memory import Allocation, Bytes
from gputui.languages.python.cupy.calls import OutOfMemoryError, api, cupy_call, lacking
from gputui.languages.python.cupy.devices import Device
from gputui.languages.python.cupy.pool import UNIT, Arena, Chunk
from gputui.languages.python.host_api.errors import carrying
from gputui.languages.python.host_api.memory.pointers import OwnedMemory
from gputui.languages.python.host_api.session import session
from gputui.languages.python.places import caller
from gputui.runtime.errors import CudaError


class Memory:
    """An allocation, which lives as long as any array that uses it. `owner` is another library's array."""

    def __init__(self, allocation: Allocation, size: int, at_death: list[Callable[[], None]], owner: object = None):
        self.allocation, self.size = allocation, size
        self.ptr, self.device_id = allocation.address, allocation.gpu
        self.at_death, self._owner = at_death, owner

    def __del__(self) -> None:
        for step in self.at_death:
            step()


class MemoryPointer:
    def __init__(self, mem: Memory, offset: int = 0) -> None:
        self.mem, self.ptr, self.device_id = mem, mem.ptr + offset, mem.device_id

    def __int__(self) -> int:
        return self.ptr

    def __add__(self, offset: int) -> "MemoryPointer":
        return MemoryPointer(self.mem, self.ptr - self.mem.ptr + offset)

    def __repr__(self) -> str:
        return f"<MemoryPointer {self.ptr:#x} device={self.device_id}>"

    @property
    def device(self) -> Device:
        return Device(self.device_id)


class MemoryPool:
    def __init__(self, allocator: object = None) -> None:
        if allocator is not None:
            raise lacking("pools over another allocator")
        self._arenas: dict[int, Arena] = defaultdict(Arena)

    @property
    def _arena(self) -> Arena:
        return self._arenas[session.runtime.host.gpu]

    def used_bytes(self) -> int:
        return self._arena.used

    def total_bytes(self) -> int:
        return self._arena.total

    def free_bytes(self) -> int:
        return self._arena.total - self._arena.used

    def n_free_blocks(self) -> int:
        return len(self._arena.spare)

    def get_limit(self) -> int:
        return self._arena.limit

    def set_limit(self, size: int | None = None, fraction: float | None = None) -> None:
        self._arena.limit = int(size or (fraction or 0) * session.runtime.device.memory.size)

    @cupy_call
    def free_all_blocks(self, stream: object = None) -> None:
        for size in self._arena.shrink():
            with api("cudaFree"):
                session.runtime.heap.pay_for_free(size)

    @cupy_call
    def malloc(self, size: int, contents: Bytes | None = None) -> MemoryPointer:
        arena, rounded, runtime = self._arena, round_up(size, UNIT), session.runtime
        with runtime.host.as_during((caller(), runtime.host.correlation, 0)):
            try:
                allocation = runtime.heap.allocate(size, from_pool=True, contents=contents)
            except CudaError as error:
                raise carrying(self._out_of_memory(rounded), error.problem) from None
        memory = Memory(allocation, rounded, [partial(session.dead.append, allocation)])
        if rounded:
            memory.at_death.append(partial(arena.give_back, arena.take(rounded) or self._grow(rounded)))
        return MemoryPointer(memory)

    def _grow(self, size: int) -> Chunk:
        arena = self._arena
        if 0 < arena.limit < arena.used + size:
            raise self._out_of_memory(size)
        if 0 < arena.limit < arena.total + size:
            self.free_all_blocks()
        with api("cudaMalloc"):
            session.runtime.heap.pay_for_allocation(size)
        return arena.grow(size)

    def _out_of_memory(self, size: int) -> OutOfMemoryError:
        arena = self._arena
        limit = f", limit set to: {arena.limit:,} bytes" if arena.limit else ""
        return OutOfMemoryError(
            f"Out of memory allocating {size:,} bytes (allocated so far: {arena.total:,} bytes{limit})."
        )


class PinnedMemoryPool:
    """It keeps nothing: each block goes with its array."""

    def malloc(self, size: int) -> Bytes:
        return alloc_pinned_memory(size)

    def n_free_blocks(self) -> int:
        return 0

    def free_all_blocks(self) -> None:
        pass


_default_pool, _default_pinned_pool = MemoryPool(), PinnedMemoryPool()
_pools: list[MemoryPool | None] = [_default_pool]
"""The last is in use. None asks the driver each time."""


def get_default_memory_pool() -> MemoryPool:
    return _default_pool


def get_default_pinned_memory_pool() -> PinnedMemoryPool:
    return _default_pinned_pool


def alloc(size: int, contents: Bytes | None = None) -> MemoryPointer:
    return (_pools[-1] or MemoryPool()).malloc(size, contents)


def get_allocator() -> Callable[[int], MemoryPointer] | None:
    return _pools[-1].malloc if _pools[-1] else None


def set_allocator(allocator: Any = None) -> None:
    _pools[-1] = _pool_of(allocator)


@contextmanager
def using_allocator(allocator: Any = None) -> Iterator[None]:
    _pools.append(_pool_of(allocator))
    try:
        yield
    finally:
        _pools.pop()


def _pool_of(allocator: Any) -> MemoryPool | None:
    pool = getattr(allocator, "__self__", allocator)
    if pool is None or isinstance(pool, MemoryPool):
        return pool
    raise lacking("allocators other than a MemoryPool's malloc")


def set_pinned_memory_allocator(allocator: object = None) -> None:
    """No pinned pool keeps anything, so they are all alike."""


@cupy_call
def alloc_pinned_memory(size: int) -> Bytes:
    with api("cudaHostAlloc"):
        return np.asarray(OwnedMemory(session.runtime.heap.allocate(max(1, size), "pinned")))[:size]
