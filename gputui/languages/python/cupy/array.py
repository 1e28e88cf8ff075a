"""`cupy.ndarray`: a NumPy view of the bytes that stand in for the device's. `methods.py` adds its operations."""

from operator import attrgetter
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from gputui.executor.memory import with_margin
from gputui.kinds import Kind
from gputui.languages.python.cupy.calls import cupy_call
from gputui.languages.python.cupy.devices import Device
from gputui.languages.python.cupy.memory import Memory, MemoryPointer, alloc
from gputui.languages.python.cupy.streams import get_current_stream
from gputui.languages.python.host_api.errors import explained
from gputui.languages.python.host_api.memory import layout
from gputui.languages.python.host_api.streams import LEGACY
from gputui.runtime.work import View

NUMERIC_KINDS = "biufc"
NO_CONVERSION = (
    "Implicit conversion to a NumPy array is not allowed. Please use `.get()` to construct a NumPy array explicitly."
)


class ndarray(NDArrayOperatorsMixin):
    __module__ = "cupy"
    __array_priority__ = 100
    _values: View
    _memory: Memory
    base: "ndarray | None" = None
    __array_ufunc__: Any = None

    @cupy_call
    def __init__(
        self,
        shape: Any,
        dtype: Any = float,
        memptr: MemoryPointer | None = None,
        strides: Any = None,
        order: str | None = "C",
    ) -> None:
        shape, strides, dtype = layout.resolve(shape, strides, numeric(dtype), (order or "C").upper())
        memptr = memptr or alloc(layout.span(shape, strides, dtype.itemsize))
        self._memory, offset = memptr.mem, memptr.ptr - memptr.mem.ptr
        self._values = np.ndarray(shape, dtype, memptr.mem.allocation.data, offset, strides if all(shape) else None)

    shape = property(attrgetter("_values.shape"), lambda self, shape: setattr(self._values, "shape", shape))
    dtype, strides, ndim, size, itemsize, nbytes = (
        property(attrgetter(f"_values.{name}")) for name in ("dtype", "strides", "ndim", "size", "itemsize", "nbytes")
    )

    @property
    def flags(self) -> Any:
        return self._values.flags

    @property
    def device(self) -> Device:
        return Device(self._memory.device_id)

    @property
    def data(self) -> MemoryPointer:
        return MemoryPointer(self._memory, self._values.ctypes.data - self._memory.allocation.host if self.size else 0)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return {
            "shape": self.shape,
            "typestr": self.dtype.str,
            "descr": self.dtype.descr,
            "stream": get_current_stream().ptr or LEGACY,
            "version": 3,
            "strides": None if self.flags.c_contiguous else self.strides,
            "data": (self.data.ptr if self.size else 0, False),
        }

    def __len__(self) -> int:
        return len(self._values)

    def __array__(self, dtype: Any = None, copy: Any = None) -> View:
        message = "TypeError: A CuPy array is on the GPU, and does not turn into a NumPy array by itself."
        raise explained(TypeError(NO_CONVERSION), Kind.INVALID_CALL, message, "Fetch it with .get() or cupy.asnumpy.")

    def _viewing(self, values: View) -> "ndarray":
        """The array for a NumPy view of its values."""
        values.flags.writeable = True
        return over(self._memory, values, self if self.base is None else self.base)


def over(memory: Memory, values: View, base: ndarray | None = None) -> ndarray:
    array = object.__new__(ndarray)
    array._memory, array._values, array.base = memory, values, base
    return array


def holding(result: Any) -> ndarray:
    """Moves what NumPy has just made to the device, without a copy if it can. Nothing else may refer to `result`."""
    shape, dtype = result.shape, numeric(result.dtype)
    memory = alloc(result.nbytes, with_margin(np.require(result, None, ("C", "O", "W")))).mem
    return over(memory, np.ndarray(shape, dtype, memory.allocation.data))


def like(values: View, dtype: Any = None, order: str | None = "K", shape: Any = None) -> ndarray:
    """An empty array."""
    order, dtype = (order or "K").upper(), values.dtype if dtype is None else dtype
    if order in "KA":
        order = "F" if values.flags.f_contiguous and not values.flags.c_contiguous else "C"
    return ndarray(values.shape if shape is None else shape, dtype, order=order)


def numeric(dtype: Any) -> np.dtype[Any]:
    resolved: np.dtype[Any] = np.dtype(dtype)
    if resolved.kind not in NUMERIC_KINDS and not resolved.names:
        raise ValueError(f"Unsupported dtype {resolved}")
    return resolved


def is_scalar(value: object) -> bool:
    return isinstance(value, int | float | complex | np.number | np.bool_)
