"""A launch's arguments: their types, and the trips that host arrays make to the device and back."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import config, typeof
from numba.core import types
from numba.core.types.containers import BaseTuple
from numba.np.numpy_support import from_dtype

from gputui.kinds import Kind
from gputui.languages.python.host_api.errors import explained
from gputui.languages.python.host_api.memory import layout
from gputui.languages.python.host_api.memory.arrays import (
    DeviceNDArray,
    DeviceNDArrayBase,
    auto_device,
    from_cuda_array_interface,
    on_device,
)
from gputui.languages.python.host_api.memory.pointers import copy
from gputui.languages.python.host_api.session import session
from gputui.languages.python.host_api.streams import AnyStream

WriteBacks = list[Callable[[], object]]

_PLAIN_TYPES = {float: types.float64, bool: types.boolean, np.float16: types.float16} | {
    kind: from_dtype(np.dtype(kind)) for kind in (np.float32, np.float64, np.int32, np.int64, np.uint32)
}


class ArgHint:
    """Says which way a host array must be copied."""

    copies_in = copies_out = True

    def __init__(self, value: Any) -> None:
        self.value = value

    def to_device(self, retr: WriteBacks, stream: AnyStream = 0) -> Any:
        if (resident := on_device(self.value)) is not None:
            return resident
        host = np.asarray(self.value)
        _require_contiguous(host)
        if self.copies_in and config.CUDA_WARN_ON_IMPLICIT_COPY and isinstance(self.value, np.ndarray):
            session.warn_of_performance("Host array used in CUDA kernel will incur copy overhead to/from device.")
        device, _ = auto_device(self.value, stream, copy=False)
        if host.size and self.copies_in:
            copy("HtoD", device._values(), host, device.alloc_size, stream, wait=False)
        if host.size and self.copies_out:
            retr.append(lambda: copy("DtoH", host, device._values(), device.alloc_size, stream))
        return device


class In(ArgHint):
    copies_out = False


class Out(ArgHint):
    copies_in = False


class InOut(ArgHint):
    pass


def wrap_arg(value: Any, default: type[ArgHint] = InOut) -> ArgHint:
    return value if isinstance(value, ArgHint) else default(value)


def type_of(value: Any) -> Any:
    """Numba's type for an argument. The commonest kinds come first, since every launch asks."""
    kind = type(value)
    if kind is DeviceNDArray:
        return value._numba_type_
    if kind is int and -(2**63) <= value < 2**63:
        return types.int64
    if kind in _PLAIN_TYPES:
        return _PLAIN_TYPES[kind]
    if isinstance(value, ArgHint):
        return type_of(value.value)
    if isinstance(value, tuple):
        return BaseTuple.from_types(list(map(type_of, value)), kind)
    if not isinstance(value, np.ndarray) and (interface := getattr(value, "__cuda_array_interface__", None)):
        return from_cuda_array_interface(interface, value, sync=False)._numba_type_
    try:
        return typeof(value)
    except Exception as error:
        what = f"an array of dtype {value.dtype}" if isinstance(value, np.ndarray) else f"a {kind.__name__}"
        advice = "Pass numbers, numeric arrays, records or tuples of them."
        raise explained(error, Kind.COMPILE_ERROR, f"A kernel cannot take {what} as an argument.", advice) from None


def on_the_device(kind: Any, value: Any, write_backs: WriteBacks, stream: AnyStream) -> Any:
    """`value` with every array and record in it moved to the device."""
    if isinstance(value, DeviceNDArrayBase):
        return value
    if isinstance(kind, types.Array | types.Record):
        return wrap_arg(value).to_device(write_backs, stream)
    if isinstance(kind, BaseTuple):
        return [on_the_device(*member, write_backs, stream) for member in zip(kind, value, strict=True)]
    return value.value if isinstance(value, ArgHint) else value


def _require_contiguous(host: np.ndarray[Any, Any]) -> None:
    try:
        layout.require_one_region(host)
    except ValueError as error:
        message = "A host array with gaps between its elements, such as a column, cannot be copied to the GPU."
        advice = "Pass np.ascontiguousarray(array), or copy the whole array with cuda.to_device and slice that."
        raise explained(error, Kind.INVALID_LAUNCH, message, advice) from None
