"""New arrays of one value, on the device and in pinned memory."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np

from gputui.languages.python.cupy import work
from gputui.languages.python.cupy.array import like, ndarray
from gputui.languages.python.cupy.calls import cupy_call
from gputui.languages.python.cupy.copying import asarray, fill
from gputui.languages.python.cupy.memory import alloc_pinned_memory
from gputui.languages.python.host_api.memory.layout import as_sizes
from gputui.runtime.work import View


def empty(shape: Any, dtype: Any = float, order: str = "C") -> ndarray:
    return ndarray(shape, dtype, order=order)


def empty_like(a: Any, dtype: Any = None, order: str = "K", subok: Any = None, shape: Any = None) -> ndarray:
    return like(a._values if isinstance(a, ndarray) else a, dtype, order, shape)


def full(shape: Any, fill_value: Any, dtype: Any = None, order: str = "C") -> ndarray:
    if dtype is None:
        dtype = fill_value.dtype if isinstance(fill_value, ndarray) else np.array(fill_value).dtype
    return _filled(empty(shape, dtype, order), fill_value)


def full_like(
    a: Any, fill_value: Any, dtype: Any = None, order: str = "K", subok: Any = None, shape: Any = None
) -> Any:
    return _filled(empty_like(a, dtype, order, subok, shape), fill_value)


@cupy_call
def _filled(array: ndarray, value: Any) -> ndarray:
    if isinstance(value, int) and not value:
        work.clear(array._values)
    else:
        fill(array, asarray(value) if np.ndim(value) else value)
    return array


def _of(value: int, make: Callable[..., ndarray]) -> Callable[..., ndarray]:
    return lambda *arguments, **options: _filled(make(*arguments, **options), value)


zeros, zeros_like, ones, ones_like = (_of(value, make) for value in (0, 1) for make in (empty, empty_like))


def empty_pinned(shape: Any, dtype: Any = float, order: Any = "C") -> View:
    """Fresh pinned memory holds zeros, so this serves for `zeros_pinned` too."""
    size = prod(as_sizes(shape)) * np.dtype(dtype).itemsize
    return np.ndarray(shape, dtype, alloc_pinned_memory(size), order=order)


def empty_like_pinned(a: Any, dtype: Any = None, order: str = "K", subok: Any = None, shape: Any = None) -> View:
    order = order if order in "CF" else "F" if a.flags.f_contiguous and a.ndim > 1 else "C"
    return empty_pinned(a.shape if shape is None else shape, dtype or a.dtype, order)
