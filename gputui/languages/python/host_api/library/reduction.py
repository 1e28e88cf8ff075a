"""`cuda.reduce`, with the launches that Numba makes for it."""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba import cuda, from_dtype

from gputui.languages.python.host_api.launching.jit import jit
from gputui.languages.python.host_api.memory.allocation import device_array
from gputui.languages.python.host_api.session import host_call
from gputui.languages.python.host_api.streams import AnyStream

THREADS = 128
MOST_BLOCKS = 64
DISTANCES = (16, 8, 4, 2, 1, 64, 32)
"""Within each warp and then between warps: the order decides how a sum of floats rounds."""


class Reduce:
    def __init__(self, functor: Callable[[Any, Any], Any]) -> None:
        self._functor = functor

    @host_call
    def __call__(self, arr: Any, size: int | None = None, res: Any = None, init: Any = 0, stream: AnyStream = 0) -> Any:
        if arr.ndim != 1:
            raise TypeError("only support 1D array")
        if size is not None:
            arr = arr[:size]
        init = arr.dtype.type(init)
        if not arr.size:
            return init

        kernel = _reducer(self._functor, from_dtype(arr.dtype))
        left_over = arr.size % THREADS
        whole, blocks = arr.size - left_over, min(arr.size // THREADS, MOST_BLOCKS)
        partials = device_array(blocks + bool(left_over), arr.dtype)
        if blocks:
            kernel[blocks, THREADS, stream](arr[:whole], partials[:blocks], init, True)
        if left_over:
            kernel[1, left_over, stream](arr[whole:], partials[blocks:], init, not blocks)
        if partials.size > 1:
            kernel[1, partials.size, stream](partials, partials, init, False)
        return partials[0] if res is None else res[:1].copy_to_device(partials[:1], stream=stream)


reduce = Reduce


@cache
def _reducer(functor: Callable[[Any, Any], Any], element: Any) -> Any:
    combine = jit(getattr(functor, "py_func", functor), device=True)

    def gpu_reduce_block_strided(values: Any, partials: Any, init: Any, use_init: bool) -> None:
        totals = cuda.shared.array(THREADS, element)
        thread, first, stride = cuda.threadIdx.x, cuda.grid(1), cuda.gridsize(1)
        total = values[first]
        for index in range(first + stride, values.size, stride):
            total = combine(total, values[index])
        totals[thread] = total
        for distance in DISTANCES:
            cuda.syncthreads()
            if not thread & distance and thread + distance < cuda.blockDim.x:
                totals[thread] = combine(totals[thread], totals[thread + distance])
        if use_init and first == 0:
            totals[0] = combine(totals[0], init)
        if thread == 0:
            partials[cuda.blockIdx.x] = totals[0]

    return jit(gpu_reduce_block_strided)
