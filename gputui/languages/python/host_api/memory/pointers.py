"""Pointers into the runtime's memory, and the driver calls that allocate and copy it."""

from ctypes import c_void_p
from typing import Any

import numpy as np
from numba import config
from numpy.typing import NDArray

from gputui.executor.memory import Allocation, MemoryKind
from gputui.languages.python.host_api import costs
from gputui.languages.python.host_api.errors import invalid_call
from gputui.languages.python.host_api.session import host_call, session
from gputui.languages.python.host_api.streams import AnyStream, queue_of
from gputui.profile.profile import Direction
from gputui.runtime.work import Copy, Memset

Array = NDArray[Any]

ALLOCATING_CALLS = {"device": "cuMemAlloc", "pinned": "cuMemHostAlloc", "managed": "cuMemAllocManaged"}


class MemoryPointer:
    """A device address. `owner` keeps the memory behind it alive."""

    __cuda_memory__ = True

    def __init__(self, address: int, size: int, owner: object = None) -> None:
        self.address = address
        self.size = size
        self.owner = owner

    @property
    def device_ctypes_pointer(self) -> c_void_p:
        return c_void_p(self.address)

    @property
    def device_pointer_value(self) -> int:
        return self.address

    def view(self, start: int, stop: int | None = None) -> "MemoryPointer":
        return MemoryPointer(self.address + start, (self.size if stop is None else stop) - start, self)

    def backing(self, shape: tuple[int, ...], strides: tuple[int, ...] | None, dtype: np.dtype[Any]) -> Array:
        """The values that lie here, in the host memory that stands in for the device's."""
        if 0 in shape:
            return np.ndarray(shape, dtype, bytearray(1), strides=strides)
        allocation = session.runtime.memory.find(self.address)
        if allocation is None:
            message = "This array's device memory is gone: cuda.close() freed it, or its `with` block ended."
            raise invalid_call("CUDA_ERROR_INVALID_VALUE", message, "Copy the results to the host before that.")
        return np.ndarray(shape, dtype, allocation.data, self.address - allocation.address, strides)


class OwnedMemory(MemoryPointer):
    """A whole allocation, which is freed when the last array that uses it dies."""

    def __init__(self, allocation: Allocation) -> None:
        super().__init__(allocation.address, allocation.size)
        self._allocation: Allocation | None = allocation
        self._session = session  # Module globals may be gone when the interpreter collects its last arrays.

    @property
    def __array_interface__(self) -> dict[str, Any]:
        """For pinned and managed memory only: NumPy keeps the object that gave it an interface alive."""
        return {"shape": (self.size,), "typestr": "|u1", "data": (self.address, False), "version": 3}

    def free(self) -> None:
        allocation, self._allocation = self._allocation, None
        if allocation:
            self._session.unpaid_frees += allocation.kind == "device"
            self._session.discard(allocation)
            if self._session.is_between_calls:
                _pay_for_a_full_batch()

    __del__ = free


def allocate(size: int, kind: MemoryKind = "device") -> OwnedMemory:
    _pay_for_a_full_batch()
    with session.driver_call(ALLOCATING_CALLS[kind], costs.ALLOCATION):
        return OwnedMemory(session.runtime.heap.allocate(size, kind))


def _pay_for_a_full_batch() -> None:
    # A pending fault is kept for the program's next call: raised in a finaliser, it would be lost.
    if session.unpaid_frees > config.CUDA_DEALLOCS_COUNT and not session.fault:
        pay_for_frees()


@host_call
def pay_for_frees() -> None:
    """Each `cuMemFree` waits for the device, which is why allocating in a loop now and then synchronises."""
    while session.unpaid_frees and not session.frees_are_deferred:
        session.unpaid_frees -= 1
        with session.driver_call("cuMemFree", 0):
            session.runtime.heap.pay_for_free()


def pin(array: Array) -> OwnedMemory:
    if not (array.flags.c_contiguous or array.flags.f_contiguous):
        raise ValueError("Only a contiguous array can be pinned. Use np.ascontiguousarray first.")
    with session.driver_call("cuMemHostRegister"):
        if array.size and session.runtime.heap.is_pinned(array.ctypes.data):
            advice = "Use the array as it is."
            raise invalid_call("CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED", "This array is already pinned.", advice)
        return OwnedMemory(session.runtime.heap.pin(np.asarray(array).ravel("K").view(np.uint8)))


def copy(direction: Direction, target: Array, source: Array, size: int, stream: AnyStream, wait: bool = True) -> None:
    """With a stream it never waits."""
    runtime, blocking = session.runtime, wait and not stream
    host = source if direction == "HtoD" else target
    pinned = direction != "DtoD" and runtime.heap.is_pinned(host.ctypes.data)
    with session.driver_call(f"cuMemcpy{direction}{'' if blocking else 'Async'}"):
        runtime.submit(queue_of(stream), Copy(direction, target, source, size, pinned, blocking))


def device_pointer(obj: Any) -> int:
    return obj.device_ctypes_pointer.value or 0


def device_memory_size(obj: Any) -> int:
    return int(getattr(obj, "gpu_data", obj).size)


@host_call
def device_memset(dst: Any, val: int, size: int, stream: AnyStream = 0) -> None:
    with session.driver_call("cuMemsetD8Async" if stream else "cuMemsetD8"):
        target = MemoryPointer(device_pointer(dst), size).backing((size,), None, np.dtype(np.uint8))
        session.runtime.submit(queue_of(stream), Memset(target, val, blocking=not stream))
