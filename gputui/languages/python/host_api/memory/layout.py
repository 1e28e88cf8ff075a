"""Shapes and strides, by Numba's rules."""

import operator
from collections.abc import Iterable
from typing import Any

import numpy as np

Sizes = tuple[int, ...]

errmsg_contiguous_buffer = (
    "Array contains non-contiguous buffer and cannot be transferred as a single memory region. "
    "Please ensure contiguous buffer with numpy .ascontiguousarray()"
)


def as_sizes(sizes: Any) -> Sizes:
    try:
        return tuple(map(operator.index, sizes)) if np.iterable(sizes) else (operator.index(sizes),)
    except TypeError:
        raise TypeError("shape must be an integer or tuple of integers") from None


def resolve(shape: Any, strides: Any, dtype: Any, order: str) -> tuple[Sizes, Sizes, np.dtype[Any]]:
    """Fills in what the arguments of `device_array` and its siblings leave out."""
    shape, dtype = as_sizes(shape), np.dtype(dtype)
    if min(shape, default=0) < 0:
        raise ValueError("negative dimensions are not allowed")
    if order not in ("C", "F"):
        raise ValueError("must be either C/F order")
    axes = range(len(shape))
    packed = packed_strides(shape, dtype.itemsize, axes if order == "F" else reversed(axes))
    return shape, as_sizes(strides) if strides else packed, dtype


def packed_strides(shape: Sizes, itemsize: int, fastest_first: Iterable[int]) -> Sizes:
    strides = [0] * len(shape)
    for axis in fastest_first:
        strides[axis] = itemsize
        itemsize *= shape[axis]
    return tuple(strides)


def strides_like(array: Any) -> Sizes:
    """Packed strides that keep the order of the array's axes in memory."""
    axes = list(range(array.ndim))
    if array.flags["C_CONTIGUOUS"]:
        axes.reverse()
    elif not array.flags["F_CONTIGUOUS"]:
        axes.sort(key=array.strides.__getitem__)
    return packed_strides(array.shape, array.dtype.itemsize, axes)


def span(shape: Sizes, strides: Sizes, itemsize: int) -> int:
    """The bytes from the lowest element to the end of the highest."""
    if 0 in shape:
        return 0
    return itemsize + sum((size - 1) * abs(stride) for size, stride in zip(shape, strides, strict=True))


def is_packed(array: Any, order: str, but_for_broadcasts: bool = False) -> bool:
    """As in NumPy, the stride of an axis of length one does not count."""
    expected, axes = array.dtype.itemsize, list(zip(array.shape, array.strides, strict=True))
    for size, stride in reversed(axes) if order == "C" else axes:
        if size > 1 and (stride or not but_for_broadcasts):
            if stride != expected:
                return 0 in array.shape
            expected *= size
    return True


def is_contiguous(array: Any) -> bool:
    return is_packed(array, "C", but_for_broadcasts=True)


def require_one_region(array: Any) -> None:
    if not (is_contiguous(array) or is_packed(array, "F", but_for_broadcasts=True)):
        raise ValueError(errmsg_contiguous_buffer)


def array_core(array: Any) -> Any:
    """Without its broadcast axes."""
    if 0 not in array.strides or not array.size:
        return array
    return array[(*(slice(None) if stride else 0 for stride in array.strides), ...)]


def require_same_layout(ours: Any, theirs: Any, strides_too: bool = True) -> None:
    if ours.dtype != theirs.dtype:
        raise TypeError(f"incompatible dtype: {ours.dtype} vs. {theirs.dtype}")
    left, right = ours.squeeze(), theirs.squeeze()
    if left.shape != right.shape:
        raise ValueError(f"incompatible shape: {ours.shape} vs. {theirs.shape}")
    if strides_too and ours.size and left.strides != right.strides:
        raise ValueError(f"incompatible strides: {ours.strides} vs. {theirs.strides}")
