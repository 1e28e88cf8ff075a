"""Where NumPy's own function would give another result than a GPU, or would crawl."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from gputui.runtime.work import View

LONG_SUM = 1 << 14
EXACT_IN_A_DOUBLE = 2**53


def _summing(function: Callable[..., Any], a: Any, axis: Any = None, dtype: Any = None, **options: Any) -> Any:
    """Along an axis NumPy adds one value at a time, and so loses digits that a GPU's tree of sums keeps."""
    is_narrow = getattr(a, "dtype", None) in (np.float16, np.float32) and dtype is None and "out" not in options
    if is_narrow and axis is not None and np.prod(np.take(a.shape, axis, mode="wrap")) > LONG_SUM:
        return function(a, axis, np.float64, **options).astype(a.dtype)
    return function(a, axis, dtype, **options)


def cumsum(a: View, axis: int | None = None, dtype: Any = None, **options: Any) -> Any:
    if a.dtype.kind != "f" or dtype is not None or a.itemsize == 8:
        return np.cumsum(a, axis, dtype, **options)
    if axis is not None and a.ndim > 1:
        return _summing(np.cumsum, a, axis, **options)
    flat, sums, carried = a.reshape(-1), options.get("out", np.empty(a.size, a.dtype)), 0.0
    for start in range(0, a.size, 4 * LONG_SUM):  # In pieces, so that the doubles stay in the cache.
        piece = np.cumsum(flat[start : start + 4 * LONG_SUM], dtype=np.float64) + carried
        sums[start : start + len(piece)], carried = piece, piece[-1]
    return sums


def _product(function: Callable[..., Any], a: View, b: View, *further: Any, out: Any = None, **options: Any) -> Any:
    """NumPy has fast products only for floats of 32 and 64 bits."""
    dtype, (a, b) = np.result_type(a, b), map(np.asarray, (a, b))
    if dtype == np.float16:
        a, b = a.astype(np.float32), b.astype(np.float32)
    elif dtype.kind in "iu" and min(a.ndim, b.ndim) > 1 and a.size and b.size:
        largest = [max(abs(int(each.min())), int(each.max())) for each in (a, b)]
        if largest[0] * largest[1] * a.size < EXACT_IN_A_DOUBLE:
            a, b = a.astype(np.float64), b.astype(np.float64)
    result = function(a, b, *further, **options)
    result = (result.astype(np.int64) if dtype.kind in "iu" and result.dtype.kind == "f" else result).astype(
        dtype, copy=False
    )
    if out is not None:
        out[...] = result
    return result


def _solving(function: Callable[..., Any], *matrices: View) -> Any:
    """cuSOLVER does not say that a matrix is singular."""
    try:
        return function(*matrices)
    except np.linalg.LinAlgError:
        if matrices[0].ndim < 2 or matrices[0].shape[-1] != matrices[0].shape[-2]:
            raise
        return np.full(matrices[-1].shape, np.nan, np.result_type(*matrices, np.float32))


def _argsort(a: View, axis: int | None = -1, kind: Any = None, **options: Any) -> Any:
    return np.argsort(a, axis, "stable")


REPLACEMENTS: dict[str, Callable[..., Any]] = {
    **{name: partial(_summing, getattr(np, name)) for name in ("sum", "mean", "var", "std")},
    **{name: partial(_product, getattr(np, name)) for name in ("matmul", "dot", "tensordot", "inner")},
    **{name: partial(_solving, getattr(np.linalg, name)) for name in ("inv", "solve", "cholesky")},
    "cumsum": cumsum,
    "argsort": _argsort,
    "einsum": partial(np.einsum, optimize=True),
    "flatten": np.ndarray.flatten,
    "view": np.ndarray.view,
}
