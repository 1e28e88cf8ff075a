"""How an API function fails."""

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
