"""The functions of `numba.cuda` that make and recognise device arrays."""

from typing import Any

import numpy as np

from gputui.languages.python.host_api.memory import layout
from gputui.languages.python.host_api.memory.arrays import DeviceNDArray, auto_device, from_cuda_array_interface
from gputui.languages.python.host_api.session import host_call
from gputui.languages.python.host_api.streams import AnyStream


@host_call
def to_device(obj: Any, stream: AnyStream = 0, copy: bool = True, to: Any = None) -> Any:
    if to is None:
        return auto_device(obj, stream, copy)[0]
    if copy:
        to.copy_to_device(obj, stream)
    return to


@host_call
def device_array(
    shape: Any, dtype: Any = np.float64, strides: Any = None, order: str = "C", stream: AnyStream = 0
) -> DeviceNDArray:
    return DeviceNDArray(*layout.resolve(shape, strides, dtype, order), stream)


@host_call
def device_array_like(ary: Any, stream: AnyStream = 0) -> DeviceNDArray:
    return device_array(ary.shape, ary.dtype, layout.strides_like(ary), stream=stream)


def is_cuda_array(obj: object) -> bool:
    return hasattr(obj, "__cuda_array_interface__")


@host_call
def as_cuda_array(obj: Any, sync: bool = True) -> DeviceNDArray:
    if not is_cuda_array(obj):
        raise TypeError("*obj* doesn't implement the cuda array interface.")
    return from_cuda_array_interface(obj.__cuda_array_interface__, obj, sync)


def is_cuda_ndarray(obj: object) -> bool:
    return getattr(obj, "__cuda_ndarray__", False)


def require_cuda_ndarray(obj: object) -> None:
    if not is_cuda_ndarray(obj):
        raise ValueError("require an cuda ndarray object")


def verify_cuda_ndarray_interface(obj: object) -> None:
    require_cuda_ndarray(obj)
    for name, kind in {"shape": tuple, "strides": tuple, "dtype": np.dtype, "size": int}.items():
        if not isinstance(getattr(obj, name), kind):
            raise AttributeError(f"{name} must be of type {kind}")
