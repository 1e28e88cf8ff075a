"""Ufuncs, and so all arithmetic. NumPy writes each result straight into device memory."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import numpy as np

from gputui.languages.python.cupy import estimates, indexing, work
from gputui.languages.python.cupy.array import ndarray
from gputui.languages.python.cupy.calls import cupy_call
from gputui.languages.python.cupy.copying import operand
from gputui.languages.python.cupy.routines import Family, routine
from gputui.runtime.work import View

RENAMED = {"divide": "true_divide"}
WEAK_SCALARS = (int, float, complex)
"""Python's own numbers take the type of the array beside them."""
METHODS = {"reduce": estimates.reduction, "accumulate": estimates.scan, "outer": estimates.elementwise}


class ufunc:
    def __init__(self, function: np.ufunc) -> None:
        self._function, self._name = function, RENAMED.get(function.__name__, function.__name__)
        self.name = self.__name__ = f"cupy_{self._name}"
        self.nin, self.nout, self.nargs, self.types = function.nin, function.nout, function.nargs, function.types
        self.at = partial(indexing.scatter, function)

    def __repr__(self) -> str:
        return f"<ufunc {self.name!r}>"

    def __getattr__(self, method: str) -> Callable[..., Any]:
        if method not in METHODS:
            raise AttributeError(f"'ufunc' object has no attribute {method!r}")
        return routine(self._name, getattr(self._function, method), Family(METHODS[method], ""))

    @cupy_call
    def __call__(self, *arguments: Any, out: Any = None, **options: Any) -> Any:
        operands = [operand(each) for each in arguments[: self.nin]]
        outputs = arguments[self.nin :] or (out if isinstance(out, tuple) else () if out is None else (out,))
        if not outputs:
            samples = self._function(*(_none_of(each) for each in operands), **options)
            shape = common_shape(operands)
            outputs = tuple(ndarray(shape, each.dtype) for each in (samples if self.nout > 1 else [samples]))
        targets = tuple(map(operand, outputs))
        if self._function is np.power and targets[0].dtype.kind == "i" and np.min(operands[1], initial=0) < 0:
            np.copyto(targets[0], np.power(*operands, dtype=float), "unsafe", np.not_equal(operands[0], 0))
        else:
            self._function(*operands, out=targets, **options)
        types = "_".join(str(getattr(each, "dtype", type(each).__name__)) for each in (*operands, *targets))
        work.launch(estimates.elementwise, f"{self._name}__{types}", _arrays_among(operands), targets)
        return outputs if self.nout > 1 else outputs[0]


def _none_of(value: Any) -> Any:
    """An empty array of its type, from which NumPy works out that of the result."""
    return value if type(value) in WEAK_SCALARS else np.empty(0, np.result_type(value))


def common_shape(operands: list[Any]) -> tuple[int, ...]:
    shapes = [each.shape for each in _arrays_among(operands)]
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        raise ValueError(f"operands could not be broadcast together with shapes {' '.join(map(str, shapes))}") from None


def _arrays_among(operands: list[Any]) -> list[View]:
    return [each for each in operands if isinstance(each, np.ndarray)]


UFUNCS = {
    name: ufunc(function)
    for name, function in vars(np).items()
    if isinstance(function, np.ufunc) and function.signature is None
}


def fuse(function: Callable[..., Any] | None = None, kernel_name: str | None = None) -> Callable[..., Any]:
    """All the operations in the function are one kernel, which moves only its arguments and its results."""
    if function is None:
        return partial(fuse, kernel_name=kernel_name)

    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        with work.fused() as operations:
            result = function(*arguments, **options)
        inputs = [each._values for each in arguments if isinstance(each, ndarray)]
        written = [view for operation in operations for view in operation.outputs]
        _launch_fused(kernel_name or function.__name__, inputs, written, result)
        return result

    return call


@cupy_call
def _launch_fused(name: str, inputs: list[View], written: list[View], result: Any) -> None:
    results = [
        each._values for each in (result if isinstance(result, tuple) else [result]) if isinstance(each, ndarray)
    ]
    kept = [view for view in written if any(np.may_share_memory(view, each) for each in (*inputs, *results))]

    def estimate(op: estimates.Operation) -> list[estimates.Kernel]:
        ns = estimates.elementwise_ns(op.device, max(map(np.size, written)), [*inputs, *kept])
        return [estimates.Kernel(name, ns, is_compiled=True)]

    work.launch(estimate, name, inputs, kept)
