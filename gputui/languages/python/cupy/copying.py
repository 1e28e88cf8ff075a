"""Moves values to the device, within it, and back."""

from typing import Any

import numpy as np

from gputui.languages.python.cupy import estimates, work
from gputui.languages.python.cupy.array import is_scalar, like, ndarray, numeric, over
from gputui.languages.python.cupy.calls import cupy_call, unsupported_type
from gputui.languages.python.cupy.memory import Memory
from gputui.languages.python.cupy.streams import Stream, get_current_stream
from gputui.languages.python.host_api.memory.arrays import on_device
from gputui.languages.python.host_api.session import session
from gputui.runtime.work import View


def resident(value: Any) -> ndarray | None:
    """`value` as a CuPy array, if it is on the device. That of another library is shared, and not copied."""
    if isinstance(value, ndarray):
        return value
    if isinstance(value, np.ndarray) or (foreign := on_device(value)) is None:
        return None
    if not (allocation := session.runtime.memory.find(foreign.address)):
        return ndarray(foreign.shape, foreign.dtype)
    return over(Memory(allocation, allocation.size, [], foreign), foreign._values())


def operand(value: Any) -> Any:
    """What NumPy computes with: a device array's values, or a number."""
    if is_scalar(value):
        return value
    if (array := resident(value)) is None:
        raise unsupported_type(value)
    return array._values


@cupy_call
def array(
    obj: Any,
    dtype: Any = None,
    copy: bool | None = True,
    order: str | None = "K",
    subok: bool = False,
    ndmin: int = 0,
    *,
    blocking: bool = False,
) -> ndarray:
    source = resident(obj)
    if source is not None:
        made = astype(source, source.dtype if dtype is None else dtype, order, copy=bool(copy))
    elif _has_device_arrays(obj):
        parts = [asarray(each, dtype) for each in obj]
        made = ndarray((len(parts), *parts[0].shape), np.result_type(*(part.dtype for part in parts)))
        for number, part in enumerate(parts):
            assign(made._values[number, ...], part._values)
    else:
        host = np.asarray(obj, dtype)
        made = like(host, numeric(host.dtype).newbyteorder("="), order)
        work.copy("HtoD", made._values, host, staged=True)
    if blocking:
        get_current_stream().synchronize()
    return made if made.ndim >= ndmin else made._viewing(made._values[(None,) * (ndmin - made.ndim)])


def _has_device_arrays(value: Any) -> bool:
    return isinstance(value, ndarray) or (
        isinstance(value, list | tuple) and bool(value) and _has_device_arrays(value[0])
    )


def asarray(
    a: Any, dtype: Any = None, order: str | None = None, *, copy: Any = None, blocking: bool = False
) -> ndarray:
    return array(a, dtype, copy, order, blocking=blocking)


def ascontiguousarray(a: Any, dtype: Any = None) -> ndarray:
    operand(a)
    return array(a, dtype, False, "C", ndmin=1)


def asfortranarray(a: Any, dtype: Any = None) -> ndarray:
    operand(a)
    return array(a, dtype, False, "F", ndmin=1)


@cupy_call
def astype(
    a: ndarray, dtype: Any, order: str | None = "K", casting: Any = None, subok: Any = None, copy: bool = True
) -> ndarray:
    has_order = {"C": a.flags.c_contiguous, "F": a.flags.f_contiguous}.get((order or "K").upper(), True)
    if not copy and has_order and np.dtype(dtype) == a.dtype:
        return a
    made = like(a._values, dtype, order)
    _convert(made._values, a._values)
    return made


def copy(a: ndarray, order: str = "K") -> ndarray:
    return array(a, order=order)


@cupy_call
def copyto(dst: ndarray, src: Any, casting: Any = "same_kind", where: Any = True) -> None:
    source = operand(src)
    np.copyto(operand(dst), source, casting, operand(where))
    work.launch(estimates.elementwise, "copy", [source] if isinstance(source, np.ndarray) else [], [dst._values])


def assign(target: View, source: View) -> None:
    """Between two device arrays."""
    are_alike = (source.dtype, source.shape) == (target.dtype, target.shape)
    if are_alike and target.flags.c_contiguous and source.flags.c_contiguous:
        work.copy("DtoD", target, source)
    else:
        _convert(target, source)


def _convert(target: View, source: View) -> None:
    if source.dtype.kind == "f" and target.dtype.kind in "iu":
        _saturate(target, source)
    else:
        target[...] = source
    work.launch(estimates.elementwise, f"copy__{source.dtype}_{target.dtype}", [source], [target])


def _saturate(target: View, source: View) -> None:
    """A GPU gives the nearest integer of 32 or 64 bits for a float out of range. What a CPU gives is undefined."""
    wide = np.dtype(f"{target.dtype.kind}{max(4, target.itemsize)}")
    least, most = np.iinfo(wide).min, np.iinfo(wide).max
    try:
        with np.errstate(invalid="raise"):
            target[...] = source
        if least or not source.size or source.min() >= 0:
            return
    except FloatingPointError:
        pass
    exact = source.astype(np.float64)
    whole = np.where(exact >= most, wide.type(most), np.clip(exact, least, None).astype(wide))
    target[...] = np.where(np.isnan(exact), wide.type(least if wide.itemsize == 8 else 0), whole)


@cupy_call
def fill(a: ndarray, value: Any) -> None:
    if isinstance(value, ndarray):
        return assign(a._values, value._values)
    if np.ndim(value):
        raise ValueError("non-scalar numpy.ndarray cannot be used for fill")
    if a.flags.c_contiguous and not np.array(value, a.dtype).tobytes().strip(b"\0"):
        return work.clear(a._values)
    a._values[...] = value
    return work.launch(estimates.elementwise, "fill", [], [a._values])


@cupy_call
def get(a: ndarray, stream: Stream | None = None, order: Any = "C", out: Any = None, blocking: bool = True) -> Any:
    if out is None:
        out = np.empty_like(a._values, order=order)
    _require_twin(a, out)
    with stream or get_current_stream() as chosen:
        packed = astype(a, a.dtype, "C" if out.flags.c_contiguous else "F", copy=False)
        work.copy("DtoH", out, packed._values)
        if blocking:
            chosen.synchronize()
    return out


@cupy_call
def set(a: ndarray, arr: View, stream: Stream | None = None) -> None:
    _require_twin(a, arr)
    if not (a.flags.c_contiguous or a.flags.f_contiguous):
        raise RuntimeError("Cannot set to non-contiguous array")
    work.copy("HtoD", a._values, arr, stream)
    if stream is None and not get_current_stream().ptr:
        get_current_stream().synchronize()


def _require_twin(a: ndarray, host: Any) -> None:
    if not isinstance(host, np.ndarray):
        raise TypeError(f"Only a numpy.ndarray can be copied to or from a cupy.ndarray, and this is {type(host)}")
    if host.dtype != a.dtype:
        raise TypeError(f"The host's array is {host.dtype}, and the device's {a.dtype}")
    if host.shape != a.shape:
        raise ValueError(f"Shape mismatch. The host's array is {host.shape}, and the device's {a.shape}")


def asnumpy(a: Any, stream: Stream | None = None, order: Any = "C", out: Any = None, *, blocking: bool = True) -> Any:
    source = resident(a)
    return np.asarray(a, order=order) if source is None else get(source, stream, order, out, blocking)
