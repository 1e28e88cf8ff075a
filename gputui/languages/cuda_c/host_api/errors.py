"""How an API function fails."""

from enum import IntEnum

from gputui.kinds import Kind
from gputui.problem import Place, Problem
from gputui.runtime.errors import CudaError

INVALID_VALUE = "cudaErrorInvalidValue"


def failure(
    name: str, cause: str, advice: str = "", kind: Kind = Kind.API_ERROR, also: Place | None = None
) -> CudaError:
    """Any `kind` but the default marks a sure mistake, which the user is warned of.

    `cause` follows "cudaFoo returned NAME: ". `also` is a second line that matters, such as the allocation's.
    """
    return CudaError(name, Problem(kind, cause, advice, (also,) if also else ()))


class NotReady(Exception):
    """`cudaErrorNotReady`, which is an answer and so never becomes the last error."""


class LibraryError(Exception):
    """A library's own status, which never becomes the runtime's last error."""

    def __init__(self, status: IntEnum, cause: str, advice: str = "") -> None:
        self.status, self.cause, self.advice = status, cause, advice
