"""Warns when a number that a kernel read as it was compiled has since changed."""

import dis
from collections.abc import Callable, Iterator
from numbers import Number
from typing import Any, NamedTuple

from gputui.kinds import Kind
from gputui.languages.python.compiler import DeviceFunction
from gputui.problem import Place, Problem

Function = Callable[..., Any]


class FrozenGlobal(NamedTuple):
    scope: dict[str, Any]
    name: str
    value: Number
    place: Place


def frozen_globals(function: Function, seen: set[Function] | None = None) -> Iterator[FrozenGlobal]:
    """Those of the device functions that it calls too."""
    seen = {function} if seen is None else seen
    code, scope = function.__code__, function.__globals__
    loads = (each for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL")
    for name, load in {each.argval: each for each in loads}.items():
        if isinstance(value := scope.get(name), Number):
            yield FrozenGlobal(
                scope, name, value, Place(code.co_filename, (load.positions and load.positions.lineno) or 1)
            )
        elif isinstance(value, DeviceFunction) and value.py_func not in seen:
            seen.add(value.py_func)
            yield from frozen_globals(value.py_func, seen)


def stale_global(frozen: FrozenGlobal, kernel: str, launch: tuple[Place, ...]) -> Problem | None:
    now = frozen.scope.get(frozen.name)
    if now is frozen.value or not isinstance(now, Number) or now == frozen.value:
        return None
    message = f"{frozen.name} is now {now}, but {kernel} still uses {frozen.value}, the value when it was compiled."
    return Problem(
        Kind.STALE_GLOBAL,
        message,
        f"Pass {frozen.name} to the kernel as an argument.",
        (frozen.place, *launch),
        "warning",
    )
