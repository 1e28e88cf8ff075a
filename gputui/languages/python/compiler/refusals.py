"""Turn Numba's compile errors into a place, a cause and a next step."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import CodeType
from typing import Any

from numba.core import errors

from gputui.kinds import Kind
from gputui.problem import Place, Problem, Refusal

from .explanations import explain
from .target import PythonFunction, is_library

KIND = Kind.COMPILE_ERROR
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_CAUSE = re.compile(r"RequireLiteralValue: .*|During: resolving callee type: .*")

_told: dict[str, Problem] = {}
"""Problems by their text. Numba re-raises only the text of a callee's error, inside pages of its own."""


def misuse(cause: str, advice: str, kind: type[Exception] = errors.TypingError) -> Exception:
    """An error to raise while typing or lowering. Whoever compiles the function adds the place."""
    _told[cause] = Problem(KIND, cause, advice)
    return kind(cause)


@contextmanager
def explained(function: PythonFunction) -> Iterator[None]:
    """Raise what goes wrong in compiling a user's function as a `Refusal` of the same class."""
    try:
        yield
    except (errors.ForceLiteralArg, Warning):
        raise
    except Exception as error:
        if is_library(function.__module__):
            raise
        text = _COLOUR.sub("", str(error))
        problem = getattr(error, "problem", None) or _told_in(text) or Problem(KIND, *explain(text))
        if problem.places and problem in _told.values():  # A callee's, which is already placed.
            text = _headline(text)
        else:
            place = _place(error, text, function)
            problem = Problem(problem.kind, problem.message, problem.advice, (place,))
            summary = f"{place.file}:{place.line}: {problem.message}"
            _told[summary] = problem
            text = f"{summary}\n{_headline(text)}"
        original: Any = type(error)
        raise _refusal_class(original)(problem, text) from None


def _headline(text: str) -> str:
    """Numba's first words and the causes under them, for a program that looks for them, without its candidates."""
    text = re.sub(r"Failed in \w+ mode pipeline .*\n", "", text)
    first = re.split(r'\s+(?:There are \d+ candidate|File "|During: )', text)[0]
    return "\n".join([first, *dict.fromkeys(_CAUSE.findall(text, len(first)))])


def _told_in(text: str) -> Problem | None:
    """The first one, since Numba goes on to try the call again with its constants made variable."""
    first = min((told for told in _told if told in text), key=text.index, default=None)
    return _told[first] if first else None


def _place(error: Exception, text: str, function: PythonFunction) -> Place:
    code = function.__code__
    if mention := re.search(re.escape(code.co_filename) + r'(?: \(|", line )(\d+)', text):
        return Place(code.co_filename, int(mention[1]))
    # An error that is not Numba's own has no place, but Numba notes the statement that it is working on.
    for location in (getattr(error, "loc", None), errors.loc_info.get("loc")):
        if location is not None and location.filename == code.co_filename and location.line in _lines(code):
            return Place(code.co_filename, location.line)
    return Place(code.co_filename, code.co_firstlineno)


def _lines(code: CodeType) -> set[int | None]:
    return {line for _, _, line in code.co_lines()}


@cache
def _refusal_class(original: type[Exception]) -> Any:
    if issubclass(original, Refusal):
        return original

    def initialise(self: Any, problem: Problem, text: str) -> None:
        Exception.__init__(self, text)
        self.problem, self.msg, self.loc = problem, text, None

    return type(original.__name__, (Refusal, original), {"__init__": initialise, "__module__": original.__module__})
