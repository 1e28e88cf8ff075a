"""Arrays and records in device memory. NumPy works out every view, on the bytes that stand in for the device's."""

import copy as copying
from collections.abc import Iterator
from ctypes import c_void_p
from functools import cached_property, singledispatch
from math import prod
from typing import Any, Self

import numpy as np
from numba import config
from numba.core import types
from numba.np.numpy_support import from_dtype

from gputui.kinds import Kind
from gputui.languages.python.host_api import streams
from gputui.languages.python.host_api.errors import explained, lacking
from gputui.languages.python.host_api.memory import layout
from gputui.languages.python.host_api.memory.pointers import Array, MemoryPointer, allocate, copy
from gputui.languages.python.host_api.session import host_call, session
from gputui.languages.python.host_api.streams import AnyStream
from gputui.profile.profile import Direction


class DeviceNDArrayBase:
    __cuda_memory__ = __cuda_ndarray__ = True

    @host_call
    def __init__(
        self, shape: Any, strides: Any, dtype: Any, stream: AnyStream = 0, gpu_data: MemoryPointer | None = None
    ) -> None:
        self.shape, self.strides, self.dtype = layout.as_sizes(shape), layout.as_sizes(strides), np.dtype(dtype)
        if len(self.strides) != len(self.shape):
            raise ValueError("strides not match ndim")
        if self.dtype.hasobject:
            raise TypeError("A GPU cannot hold Python objects. Give the array a numeric dtype.")
        self.ndim, self.size = len(self.shape), prod(self.shape)
        self.nbytes = self.size * self.dtype.itemsize
        self.alloc_size = layout.span(self.shape, self.strides, self.dtype.itemsize)
        self.stream = stream
        self.gpu_data = (gpu_data or allocate(self.alloc_size)) if self.size else MemoryPointer(0, 0)
        self.address = self.gpu_data.address

    @property
    def flags(self) -> dict[str, bool]:
        return {f"{order}_CONTIGUOUS": layout.is_packed(self, order) for order in "CF"}

    @property
    def device_ctypes_pointer(self) -> c_void_p:
        return self.gpu_data.device_ctypes_pointer

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return {
            "shape": self.shape,
            "strides": None if layout.is_packed(self, "C") else self.strides,
            "data": (self.address, False),
            "typestr": self.dtype.str,
            "stream": int(self.stream) or None,
            "version": 3,
        }

    def bind(self, stream: AnyStream = 0) -> Self:
        bound = copying.copy(self)
        bound.stream = stream
        return bound

    @host_call
    def copy_to_device(self, ary: Any, stream: AnyStream = 0) -> None:
        if ary.size == 0:
            return
        layout.require_one_region(self)
        if (other := on_device(ary)) is not None:
            layout.require_one_region(other)
        source = layout.array_core(np.asarray(ary) if other is None else other._values())
        target = layout.array_core(self._values())
        layout.require_same_layout(target, source, strides_too=other is not None)
        direction: Direction = "HtoD" if other is None else "DtoD"
        copy(direction, target.squeeze(), source.squeeze(), self.alloc_size, stream or self.stream)

    @host_call
    def copy_to_host(self, ary: Any = None, stream: AnyStream = 0) -> Any:
        if min(self.strides, default=0) < 0:
            raise NotImplementedError(f"D->H copy not implemented for negative strides: {self.strides}")
        source = self._values()
        if ary is None:
            strides = self.strides if self.size else None
            ary = np.ndarray(self.shape, self.dtype, np.empty(self.alloc_size, np.uint8), strides=strides)
        elif isinstance(ary, np.ndarray) and not ary.flags.writeable:
            raise ValueError("copy_to_host cannot write to a read-only array")
        elif not isinstance(ary, np.ndarray | np.void):
            raise TypeError(f"copy_to_host needs a NumPy array to write to, not {type(ary).__name__}")
        layout.require_same_layout(source, target := np.asarray(ary))
        if self.size:
            copy("DtoH", target.squeeze(), source.squeeze(), self.alloc_size, stream or self.stream)
        return ary

    def get_ipc_handle(self) -> None:
        raise lacking("sharing device memory between processes")

    def _values(self) -> Array:
        return self.gpu_data.backing(self.shape, self.strides, self.dtype)

    def _viewing(self, view: Array, stream: AnyStream = 0) -> "DeviceNDArray":
        """The device array for a NumPy view of `_values`."""
        offset = view.ctypes.data - self._values().ctypes.data if view.size else 0
        pointer = self.gpu_data.view(offset, offset + layout.span(view.shape, view.strides, view.itemsize))
        return DeviceNDArray(view.shape, view.strides, view.dtype, stream or self.stream, pointer)

    def _read(self, view: Array, stream: AnyStream) -> Any:
        """An array or a record stays on the device. A number is fetched, at the price of a whole copy."""
        part = self._viewing(view, stream)
        if view.ndim:
            return part
        return DeviceRecord(part.dtype, part.stream, part.gpu_data) if part.dtype.names else part.copy_to_host()[()]


class DeviceRecord(DeviceNDArrayBase):
    def __init__(self, dtype: Any, stream: AnyStream = 0, gpu_data: MemoryPointer | None = None) -> None:
        super().__init__((), (), dtype, stream, gpu_data)

    @cached_property
    def _numba_type_(self) -> Any:
        return from_dtype(self.dtype)

    @host_call
    def getitem(self, item: str, stream: AnyStream = 0) -> Any:
        return self._read(self._values()[item], stream)

    @host_call
    def setitem(self, key: str, value: Any, stream: AnyStream = 0) -> None:
        field = self._viewing(self._values()[key], stream)
        field.copy_to_device(auto_device(np.full(field.shape, value, field.dtype), field.stream)[0])
        if not field.stream:
            streams.default_stream().synchronize()

    __getitem__, __setitem__ = getitem, setitem


class DeviceNDArray(DeviceNDArrayBase):
    @cached_property
    def _numba_type_(self) -> Any:
        is_broadcast = self.size and 0 in self.strides
        order: Any = next((order for order in "CF" if layout.is_packed(self, order) and not is_broadcast), "A")
        return types.Array(from_dtype(self.dtype), self.ndim, order)

    def is_c_contiguous(self) -> bool:
        return layout.is_packed(self, "C")

    def is_f_contiguous(self) -> bool:
        return layout.is_packed(self, "F")

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"<numba.cuda.cudadrv.devicearray.DeviceNDArray object at {id(self):#x}>"

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("`copy=False` is not supported. A copy is always created.")
        return np.asarray(self.copy_to_host(), dtype)

    @host_call
    def getitem(self, item: Any, stream: AnyStream = 0) -> Any:
        return self._read(self._sliced(item), stream)

    @host_call
    def setitem(self, key: Any, value: Any, stream: AnyStream = 0) -> None:
        target = self._viewing(self._sliced(key), stream)
        source, _ = auto_device(value, target.stream)
        if source.ndim > target.ndim:
            raise ValueError(f"Can't assign {source.ndim}-D array to {target.ndim}-D self")
        for axis in range(target.ndim - source.ndim, target.ndim):
            if (given := source.shape[axis - target.ndim]) not in (1, wanted := target.shape[axis]):
                raise ValueError(f"Can't copy sequence with size {given} to array axis {axis} with dimension {wanted}")
        session.array_kernels.assign(target, broadcast(source, target.shape))
        if not target.stream:
            streams.default_stream().synchronize()

    __getitem__, __setitem__ = getitem, setitem

    @host_call
    def reshape(self, *newshape: Any, order: Any = "C") -> "DeviceNDArray":
        if not (self.is_c_contiguous() or self.is_f_contiguous()):
            if layout.as_sizes(newshape[0] if len(newshape) == 1 else newshape) == self.shape:
                return self._viewing(self._values())
            raise NotImplementedError("operation requires copying")
        if order == "A":
            order = "F" if self.is_f_contiguous() else "C"
        # Numba lays the new shape over the bytes as they lie, even those of a Fortran-ordered array.
        return self._viewing(self._values().ravel("K").reshape(*newshape, order=order))

    @host_call
    def ravel(self, order: str = "C", stream: AnyStream = 0) -> "DeviceNDArray":
        if order not in ("C", "F", "A"):
            raise ValueError("order not C|F|A")
        if not any(layout.is_packed(self, each) for each in order.replace("A", "CF")):
            raise NotImplementedError("ravel on non-contiguous array")
        return self._viewing(self._values().ravel("K"), stream)

    @host_call
    def squeeze(self, axis: Any = None, stream: AnyStream = 0) -> "DeviceNDArray":
        return self._viewing(self._values().squeeze(axis), stream)

    @host_call
    def view(self, dtype: Any) -> "DeviceNDArray":
        view = self._values().view(dtype)
        return DeviceNDArray(view.shape, view.strides, view.dtype, self.stream, self.gpu_data)

    def split(self, section: int, stream: AnyStream = 0) -> Iterator["DeviceNDArray"]:
        if self.ndim != 1:
            raise ValueError("only support 1d array")
        if not self.is_c_contiguous():
            raise ValueError("only support unit stride")
        for start in range(0, self.size, section):
            yield self.getitem(slice(start, start + section), stream)

    @host_call
    def transpose(self, axes: Any = None) -> Any:
        if axes and tuple(axes) == tuple(range(self.ndim)):
            return self
        if self.ndim != 2:
            raise NotImplementedError("transposing a non-2D DeviceNDArray isn't supported")
        if axes is not None and set(axes) != {0, 1}:
            raise ValueError(f"invalid axes list {axes!r}")
        return session.array_kernels.transpose(self)

    @property
    def T(self) -> Any:
        return self.transpose()

    def _sliced(self, key: Any) -> Array:
        parts = key if isinstance(key, tuple) else (key,)
        if not all(isinstance(part, slice | int | np.integer) and not isinstance(part, bool) for part in parts):
            message = "A device array takes only integers and slices as indices."
            raise explained(TypeError(message), Kind.INVALID_CALL, message, "Call copy_to_host() and index the copy.")
        return self._values()[(*parts, ...)]


@singledispatch
def on_device(obj: Any) -> Any:
    """`obj` as a device array or record, or None if it is not in memory that a kernel can use."""
    if isinstance(obj, DeviceNDArrayBase):
        return obj
    interface = getattr(obj, "__cuda_array_interface__", None)
    return None if interface is None else from_cuda_array_interface(interface, obj)


@host_call
def from_cuda_array_interface(desc: dict[str, Any], owner: object = None, sync: bool = True) -> DeviceNDArray:
    if desc.get("mask") is not None:
        raise NotImplementedError("Masked arrays are not supported")
    shape, strides, dtype = layout.resolve(desc["shape"], desc.get("strides"), desc["typestr"], "C")
    stream: AnyStream = 0 if desc.get("stream") is None else streams.external_stream(desc["stream"])
    if stream and sync and config.CUDA_ARRAY_INTERFACE_SYNC:
        stream.synchronize()
    pointer = MemoryPointer(desc["data"][0], layout.span(shape, strides, dtype.itemsize), owner)
    return DeviceNDArray(shape, strides, dtype, stream, pointer)


def from_array_like(ary: Any, stream: AnyStream = 0, gpu_data: MemoryPointer | None = None) -> DeviceNDArray:
    return DeviceNDArray(ary.shape, ary.strides, ary.dtype, stream, gpu_data)


def from_record_like(rec: Any, stream: AnyStream = 0, gpu_data: MemoryPointer | None = None) -> DeviceRecord:
    return DeviceRecord(rec.dtype, stream, gpu_data)


@host_call
def auto_device(obj: Any, stream: AnyStream = 0, copy: bool = True) -> tuple[Any, bool]:
    """Returns `obj` on the device, and whether it had to be put there."""
    if (resident := on_device(obj)) is not None:
        return resident, False
    host = np.asarray(obj)
    layout.require_one_region(host)
    made = from_record_like(host, stream) if isinstance(obj, np.void) else from_array_like(host, stream)
    if copy:
        made.copy_to_device(host)
    return made, True


def broadcast(array: DeviceNDArrayBase, shape: layout.Sizes) -> DeviceNDArray:
    return array._viewing(np.broadcast_to(array._values(), shape))
