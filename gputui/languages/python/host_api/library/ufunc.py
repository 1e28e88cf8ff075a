"""`vectorize(target="cuda")`: one thread for each element."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import sigutils, types
from numba.np.numpy_support import as_dtype

from gputui.kinds import Kind
from gputui.languages.python.host_api import streams
from gputui.languages.python.host_api.errors import explained
from gputui.languages.python.host_api.launching.jit import jit
from gputui.languages.python.host_api.library.generated import generate_kernel
from gputui.languages.python.host_api.memory.allocation import device_array, to_device
from gputui.languages.python.host_api.memory.arrays import DeviceNDArrayBase, broadcast, on_device
from gputui.languages.python.host_api.pickling import PickledByValue
from gputui.languages.python.host_api.session import host_call
from gputui.languages.python.host_api.streams import AnyStream

Dtypes = tuple[np.dtype[Any], ...]


class CUDAVectorize(PickledByValue):
    """Numba's decorator calls `add` for each signature and then `build_ufunc`, which gives this same object."""

    def __init__(
        self, func: Callable[..., Any], identity: Any = None, cache: bool = False, targetoptions: Any = None
    ) -> None:
        if cache:
            raise TypeError("caching is not supported")
        for option in targetoptions or ():
            if option != "nopython":
                raise KeyError(f"Unrecognized options. cuda vectorize target does not support option: '{option}'")
            warnings.warn("nopython kwarg for cuda target is redundant", RuntimeWarning, stacklevel=4)
        self.__name__, self.__doc__ = func.__name__, func.__doc__
        self._function = getattr(func, "py_func", func)
        self._loops: dict[Dtypes, tuple[np.dtype[Any], Any]] = {}

    @host_call
    def add(self, sig: Any) -> None:
        arguments, _ = sigutils.normalize_signature(sig)
        core = jit(sig, device=True)(self._function)
        inputs = [f"input{number}" for number in range(len(arguments))]
        body = f"out[i] = core({', '.join(f'{name}[i]' for name in inputs)})"
        kernel = generate_kernel(f"__vectorized_{self.__name__}", [*inputs, "out"], "out.size", [body], core)
        self._loops[tuple(map(dtype_of, arguments))] = dtype_of(core.nopython_signatures[0].return_type), kernel

    def disable_compile(self) -> None:
        """A GPU ufunc never has more than the signatures that it was given."""

    def build_ufunc(self) -> "CUDAVectorize":
        return self

    @host_call
    def __call__(self, *args: Any, out: Any = None, stream: AnyStream = 0) -> Any:
        operands = [arg if _is_scalar(arg) else as_array(arg) for arg in args]
        dtypes = self._choose(operands)
        result_dtype, kernel = self._loops[dtypes]
        arrays = [np.array([x], dtype) if _is_scalar(x) else x for x, dtype in zip(operands, dtypes, strict=True)]
        shape = np.broadcast_shapes(*(array.shape for array in arrays))
        inputs = [_flat_on_device(array, shape, stream) for array in arrays]

        target: Any = None if out is None else as_array(out)
        if target is not None and target.size != inputs[0].size:
            raise ValueError(f"out has shape {target.shape}, and the result has shape {shape}")
        result: Any = (
            target.ravel() if is_resident(target) else device_array(inputs[0].size, result_dtype, stream=stream)
        )
        kernel.forall(result.size, stream=stream)(*inputs, result)

        result = result.reshape(shape)
        if is_resident(target) or (target is None and any(map(is_resident, operands))):
            return result
        return result.copy_to_host(target)

    @host_call
    def reduce(self, arg: Any, stream: AnyStream = 0) -> Any:
        """Like Numba's, it overwrites a device array that it is given."""
        if arg.ndim != 1 or len(next(iter(self._loops))) != 2:
            raise ValueError("reduce needs a ufunc of two arguments and a 1-D array")
        if len(arg) == 0:
            raise TypeError("Reduction on an empty array.")
        if len(arg) == 1:
            return arg[0]
        stream = stream or streams.stream()
        with stream.auto_synchronize():
            return self._fold(to_device(arg, stream), stream).getitem(0, stream)

    def _fold(self, values: Any, stream: AnyStream) -> Any:
        half, odd = divmod(len(values), 2)
        if not half:
            return values
        if odd:
            total = self._fold(values[:-1], stream)
            return self(total, values[-1:], out=total, stream=stream)
        return self._fold(self(values[:half], values[half:], out=values[:half], stream=stream), stream)

    def _choose(self, operands: list[Any]) -> Dtypes:
        """Arrays must match exactly. A scalar may be converted, if that leaves only one choice."""
        given = tuple(np.asarray(x).dtype if _is_scalar(x) else x.dtype for x in operands)
        if given in self._loops:
            return given
        fitting = [
            loop
            for loop in self._loops
            if len(loop) == len(given)
            and all(_is_scalar(x) or x.dtype == dtype for x, dtype in zip(operands, loop, strict=True))
        ]
        if len(fitting) == 1:
            return fitting[0]
        verdict = "Failed to resolve ufunc due to ambiguous signature." if fitting else "No matching version."
        accepted = " or ".join(f"({', '.join(map(str, loop))})" for loop in self._loops) or "no signature"
        message = f"{self.__name__} was given ({', '.join(map(str, given))}), and takes {accepted}."
        advice = "A GPU ufunc needs exact types. Convert with astype or np.float32(x), or add the signature."
        if not self._loops:
            advice = 'A GPU ufunc needs signatures: @vectorize(["float32(float32)"], target="cuda").'
        raise explained(TypeError(f"{verdict} {message}"), Kind.TYPING_ERROR, message, advice)


def dtype_of(numba_type: Any) -> np.dtype[Any]:
    dtype: np.dtype[Any] = as_dtype(numba_type.dtype if isinstance(numba_type, types.EnumMember) else numba_type)
    return dtype


def as_array(value: Any) -> Any:
    """A device array if `value` is on the device, and otherwise a NumPy array."""
    resident = on_device(value)
    return np.asarray(value) if resident is None else resident


def is_resident(array: object) -> bool:
    return isinstance(array, DeviceNDArrayBase)


def _is_scalar(value: object) -> bool:
    return isinstance(value, int | float | complex | np.number)


def _flat_on_device(array: Any, shape: tuple[int, ...], stream: AnyStream) -> Any:
    if array.shape != shape:
        array = broadcast(array, shape) if is_resident(array) else np.broadcast_to(array, shape)
    if array.ndim != 1:
        if is_resident(array) and not array.is_c_contiguous():
            array = array.copy_to_host(stream=stream)  # Numba too flattens such an array on the host.
        array = array.ravel()
    return to_device(array, stream)
