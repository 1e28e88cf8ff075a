"""Matches a launch's arguments with the signatures that were given to `cuda.jit`."""

from collections.abc import Callable, Sequence
from typing import Any

from numba.core import types, typing

from gputui.kinds import Kind
from gputui.languages.python.host_api.errors import explained
from gputui.languages.python.host_api.launching.overload import spelling
from gputui.languages.python.host_api.session import session
from gputui.languages.python.places import here
from gputui.problem import Problem

Types = tuple[Any, ...]
ADVICE = "Convert the argument, for example with astype, or change the signature."


def best_match(function: Callable[..., Any], given: Types, signatures: Sequence[Types]) -> Types:
    candidates = [types.void(*signature) for signature in signatures]
    context = typing.BaseContext()
    if best := context.resolve_overload(function, candidates, given, {}, allow_ambiguous=False):
        return tuple(best.args)
    message = f"No matching definition for argument type(s) {', '.join(map(spelling, given))}"
    raise explained(TypeError(message), Kind.INVALID_LAUNCH, f"{function.__name__}: {message}.", ADVICE)


def check_against_signature(name: str, given: Types, declared: Types) -> None:
    """With a single signature Numba checks nothing, and a GPU reads whatever bytes it is given."""
    for number, (actual, formal) in enumerate(zip(given, declared, strict=True), 1):
        message = f"Argument {number} of {name} is {spelling(actual)}, and its signature says {spelling(formal)}."
        if not _can_be_passed(actual, formal):
            raise explained(TypeError(message), Kind.INVALID_LAUNCH, message, ADVICE)
        if _is_misread(actual, formal):
            message += " The kernel reads the bytes as they lie, so its results are probably wrong."
            session.runtime.report(Problem(Kind.SIGNATURE_MISMATCH, message, ADVICE, here(), "warning"))


def _can_be_passed(actual: Any, formal: Any) -> bool:
    if isinstance(formal, types.Array):
        return isinstance(actual, types.Array) and actual.ndim == formal.ndim
    if isinstance(formal, types.Integer):
        return not isinstance(actual, types.Float | types.Complex | types.Array)
    return not (isinstance(formal, types.Float) and isinstance(actual, types.Complex | types.Array))


def _is_misread(actual: Any, formal: Any) -> bool:
    return isinstance(formal, types.Array) and (
        actual.dtype != formal.dtype or formal.layout not in ("A", actual.layout)
    )
