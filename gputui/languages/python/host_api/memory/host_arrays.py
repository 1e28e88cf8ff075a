"""NumPy arrays in pinned, mapped and managed memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from gputui.executor.memory import MemoryKind
from gputui.languages.python.host_api.memory import layout, pointers
from gputui.languages.python.host_api.memory.arrays import DeviceNDArray, from_array_like, on_device
from gputui.languages.python.host_api.memory.pointers import Array
from gputui.languages.python.host_api.session import host_call, session
from gputui.languages.python.host_api.streams import AnyStream

BORROWED_FROM_DEVICE_ARRAYS = ("__cuda_", "alloc_size", "copy_to_", "device_ctypes_pointer", "gpu_data", "is_")


class HostVisibleArray(np.ndarray[Any, Any]):
    """A NumPy array that kernels can use where it lies. The result of arithmetic on one is plain host memory."""

    stream: AnyStream = 0

    def __getattr__(self, name: str) -> Any:
        if name.startswith(BORROWED_FROM_DEVICE_ARRAYS) and (twin := on_device(self)) is not None:
            return getattr(twin, name)
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")


class MappedNDArray(HostVisibleArray):
    pass


class ManagedNDArray(HostVisibleArray):
    pass


@on_device.register
def _device_twin(obj: HostVisibleArray) -> DeviceNDArray | None:
    if obj.size and not session.runtime.heap.is_pinned(obj.ctypes.data):
        return None
    pointer = pointers.MemoryPointer(obj.ctypes.data, obj.nbytes, obj)
    return DeviceNDArray(obj.shape, obj.strides, obj.dtype, obj.stream, pointer)


@host_call
def pinned_array(shape: Any, dtype: Any = np.float64, strides: Any = None, order: str = "C") -> Array:
    return _host_array("pinned", *layout.resolve(shape, strides, dtype, order))


@host_call
def mapped_array(
    shape: Any,
    dtype: Any = np.float64,
    strides: Any = None,
    order: str = "C",
    stream: AnyStream = 0,
    portable: bool = False,
    wc: bool = False,
) -> MappedNDArray:
    array = pinned_array(shape, dtype, strides, order).view(MappedNDArray)
    array.stream = stream
    return array


@host_call
def managed_array(
    shape: Any,
    dtype: Any = np.float64,
    strides: Any = None,
    order: str = "C",
    stream: AnyStream = 0,
    attach_global: bool = True,
) -> ManagedNDArray:
    array = _host_array("managed", *layout.resolve(shape, strides, dtype, order)).view(ManagedNDArray)
    array.stream = stream
    return array


@host_call
def pinned_array_like(ary: Any) -> Array:
    return pinned_array(ary.shape, ary.dtype, layout.strides_like(ary))


@host_call
def mapped_array_like(ary: Any, stream: AnyStream = 0, portable: bool = False, wc: bool = False) -> MappedNDArray:
    return mapped_array(ary.shape, ary.dtype, layout.strides_like(ary), stream=stream)


@contextmanager
def pinned(*arylist: Array) -> Iterator[None]:
    with _registered(arylist):
        yield


@contextmanager
def mapped(*arylist: Array, stream: AnyStream = 0) -> Iterator[Any]:
    with _registered(arylist) as regions:
        twins = [from_array_like(array, stream, region) for array, region in zip(arylist, regions, strict=True)]
        yield twins[0] if len(twins) == 1 else twins


def _host_array(kind: MemoryKind, shape: layout.Sizes, strides: layout.Sizes, dtype: np.dtype[Any]) -> Array:
    block = pointers.allocate(max(1, layout.span(shape, strides, dtype.itemsize)), kind)
    return np.ndarray(shape, dtype, np.asarray(block), strides=strides)


@contextmanager
def _registered(arrays: tuple[Array, ...]) -> Iterator[list[pointers.OwnedMemory]]:
    regions = [host_call(pointers.pin)(array) for array in arrays]
    try:
        yield regions
    finally:
        for region in regions:
            region.free()
