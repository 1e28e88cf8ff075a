"""Joins a function in the headers to its Python body. The body's annotations say how to read each argument:

@api
def cudaMalloc(session: Session, pointer: Out[c_uint64], size: Size) -> None: ...
"""

import ctypes
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Generic, NamedTuple, TypeVar, get_args, get_origin

from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api.errors import INVALID_VALUE, failure
from gputui.languages.cuda_c.host_api.session import Session
from gputui.runtime.timeline import Event, Stream

Address = Annotated[int, "unsigned"]
Size = Annotated[int, "unsigned"]
Long = Annotated[int, "long"]
CType = TypeVar("CType")
Body = TypeVar("Body", bound=Callable[..., int | None])
Reader = Callable[[Session, int], object]


@dataclass(slots=True)
class Out(Generic[CType]):
    """A pointer through which a result is returned."""

    session: Session
    address: int
    type: Any

    def set(self, value: float) -> None:
        self.session.store(self.address, self.type(value))


class ApiFunction(NamedTuple):
    name: str
    body: Callable[..., int | None]
    readers: tuple[Reader, ...]
    needs_context: bool
    in_profile: bool
    failure_status: int = 0
    """What a library returns when the runtime has failed it."""


FUNCTIONS: dict[bytes, ApiFunction] = {}
READERS: dict[object, Reader] = {
    int: lambda session, word: ctypes.c_int(word).value,
    Address: lambda session, word: word,
    Long: lambda session, word: ctypes.c_int64(word).value,
    Stream: Session.stream,
    Event: Session.event,
}


def api(body: Body) -> Body:
    """It fails by raising `CudaError`, and is not entered once a kernel's fault has stuck."""
    return _bind(body, needs_context=True, in_profile=True)


def api_without_context(body: Body) -> Body:
    """For a function that neither starts the device nor minds a kernel's fault."""
    return _bind(body, needs_context=False, in_profile=True)


def shim_request(body: Body) -> Body:
    """For what the shim asks on its own behalf. It costs nothing and leaves no record."""
    return _bind(body, needs_context=False, in_profile=False)


def _bind(body: Body, needs_context: bool, in_profile: bool) -> Body:
    FUNCTIONS[body.__name__.encode()] = ApiFunction(body.__name__, body, readers_of(body), needs_context, in_profile)
    return body


def readers_of(body: Callable[..., object]) -> tuple[Reader, ...]:
    """For all its parameters but the first."""
    _, *parameters = inspect.signature(body, eval_str=True).parameters.values()
    return tuple(_reader(parameter.annotation) for parameter in parameters)


def _reader(annotation: object) -> Reader:
    if get_origin(annotation) is not Out:
        return READERS[annotation]
    (c_type,) = get_args(annotation)

    def read(session: Session, address: int) -> Out[Any]:
        if not address:
            advice = "Pass the address of a variable, as in cudaMalloc(&pointer, size)."
            raise failure(INVALID_VALUE, "the pointer for its result is null", advice, Kind.NULL_ARGUMENT)
        return Out(session, address, c_type)

    return read
