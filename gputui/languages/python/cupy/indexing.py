"""Indexing. Slices give views; arrays of indices launch kernels, and wrap round where NumPy would raise."""

from typing import Any

import numpy as np

from gputui.languages.python.cupy import estimates, work
from gputui.languages.python.cupy.array import holding, is_scalar, ndarray
from gputui.languages.python.cupy.calls import cupy_call
from gputui.languages.python.cupy.copying import asarray, ascontiguousarray, fill
from gputui.languages.python.cupy.streams import get_current_stream
from gputui.runtime.work import View

Key = tuple[Any, ...]


@cupy_call
def getitem(a: ndarray, key: Any) -> ndarray:
    parts, indices = _on_device(key)
    if not indices:
        return a._viewing(_sliced(a._values, parts))
    result = holding(_wrapping(a._values.__getitem__, a.shape, parts))
    _launch("getitem_mask", "take", estimates.gather, [a._values, *_values(indices)], result._values)
    return result


@cupy_call
def setitem(a: ndarray, key: Any, value: Any) -> None:
    parts, indices = _on_device(key)
    if not indices:
        return fill(a._viewing(_sliced(a._values, parts)), value)
    sources = [] if is_scalar(value) else [asarray(value)]
    values = sources[0]._values if sources else value
    _wrapping(lambda key: a._values.__setitem__(key, values), a.shape, parts)
    return _launch("scatter_update_mask", "scatter_update", estimates.scatter, _values(indices + sources), a._values)


@cupy_call
def scatter(function: np.ufunc, a: ndarray, key: Any, value: Any) -> None:
    """`ufunc.at`."""
    parts, indices = _on_device(key)
    sources = [asarray(value, a.dtype)]
    _wrapping(lambda key: function.at(a._values, key, sources[0]._values), a.shape, parts)
    work.launch(estimates.scatter, f"scatter_{function.__name__}", _values(indices + sources), [a._values])


def take(a: ndarray, indices: Any, axis: int | None = None, out: ndarray | None = None) -> ndarray:
    if axis is None:
        packed = ascontiguousarray(a)
        a, axis = packed._viewing(packed._values.reshape(-1)), 0
    result = getitem(a, (*[slice(None)] * (axis % a.ndim), asarray(indices)))
    if out is None:
        return result
    fill(out, result)
    return out


def _on_device(key: Any) -> tuple[Key, list[ndarray]]:
    """The key for NumPy, and the device arrays that are in it."""
    given = key if isinstance(key, tuple) else (key,)
    parts = [asarray(part) if isinstance(part, list | tuple | range | np.ndarray) else part for part in given]
    indices = [part for part in parts if isinstance(part, ndarray)]
    return tuple(map(_for_numpy, parts)), indices


def _for_numpy(part: Any) -> Any:
    if isinstance(part, slice):
        return slice(*(int(end) if isinstance(end, ndarray) else end for end in (part.start, part.stop, part.step)))  # type: ignore[call-overload]
    if isinstance(part, ndarray):
        return part._values if part.size or part.dtype.kind != "f" else part._values.astype(np.intp)
    return part


def _values(arrays: list[ndarray]) -> list[View]:
    return [each._values for each in arrays]


def _sliced(values: View, parts: Key) -> View:
    """With an ellipsis, even one element is a view."""
    return values[parts if any(part is ... for part in parts) else (*parts, ...)]


def _wrapping(access: Any, shape: tuple[int, ...], parts: Key) -> Any:
    try:
        return access(parts)
    except IndexError:
        widths = [0 if part is None or part is ... else part.ndim if _is_mask(part) else 1 for part in parts]
        wrapped, axis = [], 0
        for part, width in zip(parts, widths, strict=True):
            is_indices = isinstance(part, np.ndarray) and part.dtype.kind in "iu" and axis < len(shape) and shape[axis]
            wrapped.append(part.astype(np.intp) % shape[axis] if is_indices else part)
            axis += len(shape) - sum(widths) if part is ... else width
    return access(tuple(wrapped))


def _is_mask(part: Any) -> bool:
    return isinstance(part, np.ndarray) and part.dtype == bool


def _launch(by_mask: str, by_index: str, estimate: estimates.Estimate, inputs: list[View], output: View) -> None:
    """The host must wait to learn how many elements a mask has chosen."""
    if any(map(_is_mask, inputs[estimate is estimates.gather :])):
        work.launch(estimates.masked, by_mask, inputs, [output])
        get_current_stream().synchronize()
    else:
        work.launch(estimate, by_index, inputs, [output])
