"""Gives `ndarray` its methods, most of which are functions that take the array first."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from gputui.languages.python.cupy import copying, indexing
from gputui.languages.python.cupy.array import ndarray
from gputui.languages.python.cupy.calls import lacking
from gputui.languages.python.cupy.functions import FFT, FUNCTIONS, LINALG
from gputui.languages.python.cupy.ufuncs import UFUNCS

SAME_AS_FUNCTIONS = (
    "all any argmax argmin argpartition argsort choose clip cumprod cumsum diagonal dot flatten max mean min nonzero "
    "prod ptp put ravel repeat round searchsorted squeeze std sum swapaxes trace var view"
)
ON_A_HOST_COPY = "__repr__ __str__ __format__ __bool__ tolist item tobytes tofile"
"""Each waits for the GPU."""
NUMPY_MODULES: dict[str, dict[str, Any]] = {"numpy.linalg": LINALG, "numpy.fft": FFT}
"""What a NumPy function calls when it is given a device array."""


def _on_host(name: str) -> Callable[..., Any]:
    return lambda self, *arguments: getattr(copying.get(self), name)(*arguments)


def _as_number(kind: type) -> Callable[[ndarray], Any]:
    def convert(self: ndarray) -> Any:
        if self.size != 1:
            raise TypeError("only length-1 arrays can be converted to Python scalars")
        return kind(copying.get(self).item())

    return convert


def _part(name: str) -> property:
    function = FUNCTIONS[name]
    return property(function, lambda self, value: copying.fill(function(self), value))


def _in_place(name: str) -> Callable[..., None]:
    return lambda self, *arguments, **options: copying.fill(self, FUNCTIONS[name](self, *arguments, **options))


def _sizes(given: tuple[Any, ...]) -> Any:
    return given[0] if len(given) == 1 else given


def _iterate(self: ndarray) -> Iterator[ndarray]:
    return (indexing.getitem(self, index) for index in range(len(self)))


def _apply_ufunc(self: ndarray, function: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
    if function is np.matmul:
        return FUNCTIONS["matmul"](*operands, **{key: value[0] for key, value in options.items()})
    if function in (np.equal, np.not_equal) and any(each is None for each in operands):
        return copying.asarray(np.full(self.shape, function is np.not_equal))
    if function.__name__ not in UFUNCS:
        raise lacking(f"the ufunc {function.__name__}")
    return getattr(UFUNCS[function.__name__], method)(*operands, **options)


def _apply_function(self: ndarray, function: Any, types: Any, arguments: Any, options: Any) -> Any:
    if ours := NUMPY_MODULES.get(function.__module__, {}).get(function.__name__):
        return ours(*arguments, **options)
    return NotImplemented


METHODS: dict[str, Any] = {
    **{name: FUNCTIONS[name] for name in SAME_AS_FUNCTIONS.split()},
    **{name: _on_host(name) for name in ON_A_HOST_COPY.split()},
    **{name: getattr(copying, name) for name in ("astype", "fill", "get", "set")},
    **{f"__{kind.__name__}__": _as_number(kind) for kind in (int, float, complex)},
    **{name: _in_place(name) for name in ("sort", "partition")},
    **dict.fromkeys(("conj", "conjugate"), lambda self: UFUNCS["conjugate"](self) if self.dtype.kind == "c" else self),
    **dict.fromkeys(("__copy__", "__deepcopy__"), lambda self, memo=None: copying.copy(self)),
    "real": _part("real"),
    "imag": _part("imag"),
    "T": property(FUNCTIONS["transpose"]),
    "mT": property(FUNCTIONS["matrix_transpose"]),
    "flat": property(FUNCTIONS["ravel"]),
    "take": indexing.take,
    "copy": lambda self, order="C": copying.copy(self, order),
    "compress": lambda self, condition, axis=None: FUNCTIONS["compress"](copying.asarray(condition), self, axis),
    "reshape": lambda self, *shape, order="C": FUNCTIONS["reshape"](self, _sizes(shape), order=order),
    "transpose": lambda self, *axes: FUNCTIONS["transpose"](self, _sizes(axes) or None),
    "__pow__": lambda self, power: np.square(self) if type(power) is int and power == 2 else np.power(self, power),
    "__getitem__": indexing.getitem,
    "__setitem__": indexing.setitem,
    "__iter__": _iterate,
    "__reduce__": lambda self: (copying.array, (copying.get(self),)),
    "__array_ufunc__": _apply_ufunc,
    "__array_function__": _apply_function,
}


def install(functions: dict[str, Any]) -> None:
    NUMPY_MODULES["numpy"] = functions
    for name, method in METHODS.items():
        setattr(ndarray, name, method)
