"""Makes a CuPy function of a NumPy one."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gputui.languages.python.cupy import estimates, work
from gputui.languages.python.cupy.array import holding, is_scalar, ndarray
from gputui.languages.python.cupy.calls import cupy_call, unsupported_type
from gputui.languages.python.cupy.copying import resident
from gputui.languages.python.cupy.estimates import Estimate
from gputui.languages.python.cupy.streams import get_current_stream

LONGEST_OPTION = 64
"""A longer list of numbers is data, and is not searched for device arrays."""
CALL_THE_METHOD = frozenset(
    {"sum", "prod", "mean", "var", "std", "min", "max", "sort", "clip", "dot", "reshape", "transpose", "ravel"}
)
"""CuPy has these call the argument's own method, so for a NumPy array they run on the host."""


class Family(NamedTuple):
    """Functions that launch alike."""

    estimate: Estimate
    names: str
    on_device: int = 1
    """How many of the first arguments are refused if they are on the host."""
    waits: bool = False
    """The size of the result depends on the values, so the host must wait for it."""
    in_place: bool = False


def routine(name: str, function: Callable[..., Any], family: Family) -> Callable[..., Any]:
    @cupy_call
    def call(*arguments: Any, **options: Any) -> Any:
        if name in CALL_THE_METHOD and arguments and isinstance(arguments[0], np.ndarray):
            return function(*arguments, **options)
        for each in arguments[: family.on_device]:
            _refuse_from_host(each)
        arrays: list[ndarray] = []
        out, made = options.pop("out", None), list[ndarray]()
        given = _unwrapped(arguments, arrays), {key: _unwrapped(value, arrays) for key, value in options.items()}
        result = function(*given[0], **given[1], **({} if out is None else {"out": out._values}))
        result = _wrapped(result, arrays, made) if out is None else out
        outputs = arrays[:1] if family.in_place else made if out is None else [out]
        axis = options.get("axis", arguments[1] if len(arguments) > 1 and isinstance(arguments[1], int) else None)
        inputs, estimate = [each._values for each in arrays], family.estimate if arrays else estimates.elementwise
        work.launch(estimate, name, inputs, [each._values for each in outputs], axis)
        if family.waits:
            get_current_stream().synchronize()
        return result

    call.__name__ = call.__qualname__ = name
    call.__doc__ = getattr(np, name, function).__doc__
    return call


def _refuse_from_host(value: Any) -> None:
    for each in value if isinstance(value, list | tuple) else [value]:
        if isinstance(each, np.ndarray) or (is_scalar(each) and each is not value):
            raise unsupported_type(each if isinstance(each, np.ndarray) else value)


def _unwrapped(value: Any, arrays: list[ndarray]) -> Any:
    if isinstance(value, list | tuple):
        is_data = len(value) > LONGEST_OPTION and is_scalar(value[0])
        return value if is_data else type(value)(_unwrapped(each, arrays) for each in value)
    if isinstance(value, np.ndarray):
        return value.copy()  # NumPy may return it as it is, and the result is then moved to the device.
    if is_scalar(value) or isinstance(value, type) or (array := resident(value)) is None:
        return value
    arrays.append(array)
    return array._values


def _wrapped(result: Any, arrays: list[ndarray], made: list[ndarray]) -> Any:
    if isinstance(result, list | tuple):
        parts = [_wrapped(each, arrays, made) for each in result]
        return type(result)(*parts) if hasattr(result, "_fields") else type(result)(parts)
    if not (isinstance(result, np.ndarray) or is_scalar(result)):
        return result
    result = np.asarray(result)
    if source := next(([each] for each in arrays if result is each._values or _views(result, each)), None):
        return source[0]._viewing(result.view())
    made.append(holding(result))
    return made[-1]


def _views(values: Any, array: ndarray) -> bool:
    return values.base is not None and np.may_share_memory(values, array._values)
