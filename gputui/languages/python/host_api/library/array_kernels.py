"""The kernels behind assigning to a device array and transposing one."""

from functools import cache
from math import isqrt
from typing import Any, cast

from numba import from_dtype

from gputui.languages.python.host_api.launching.jit import jit
from gputui.languages.python.host_api.library.generated import generate_kernel
from gputui.languages.python.host_api.memory.allocation import device_array
from gputui.languages.python.host_api.memory.arrays import DeviceNDArray
from gputui.languages.python.host_api.session import host_call, session
from gputui.languages.python.kernel_api import NAMES


def assign(target: DeviceNDArray, source: DeviceNDArray) -> None:
    """Both have the same shape."""
    _assigner(target.ndim).forall(target.size, stream=target.stream)(target, source)


@host_call
def transpose(a: DeviceNDArray, b: DeviceNDArray | None = None) -> DeviceNDArray:
    rows, columns = a.shape
    if b is None:
        b = device_array((columns, rows), a.dtype, stream=a.stream)
    side = isqrt(session.runtime.device.limits.threads_per_block)
    _transposer(from_dtype(a.dtype), side)[(columns // side + 1, rows // side + 1), (side, side), a.stream](a, b)
    return b


@cache
def _assigner(ndim: int) -> Any:
    split = [f"rest, i{axis} = divmod(rest, target.shape[{axis}])" for axis in reversed(range(1, ndim))]
    index = "".join(f"i{axis}, " if axis else "rest, " for axis in range(ndim))
    body = ["rest = i", *split, f"target[({index})] = source[({index})]"]
    return generate_kernel("__assign", ["target", "source"], "target.size", body)


@cache
def _transposer(element: Any, side: int) -> Any:
    shared, thread, block, syncthreads = (
        cast(Any, NAMES[name]) for name in ("shared", "threadIdx", "blockIdx", "syncthreads")
    )
    padded = side, side + 1  # The extra column spreads a column of the tile over all the banks.

    def __transpose(source: Any, target: Any) -> None:
        tile = shared.array(padded, element)
        x, y = thread.x, thread.y
        left, top = block.x * side, block.y * side
        if top + y < source.shape[0] and left + x < source.shape[1]:
            tile[y, x] = source[top + y, left + x]
        syncthreads()
        if left + y < target.shape[0] and top + x < target.shape[1]:
            target[left + y, top + x] = tile[x, y]

    return jit(__transpose)
