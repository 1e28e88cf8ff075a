"""Finds the line of the user's code that is running."""

import sys
from types import FrameType

from gputui.ownership import owner_of
from gputui.problem import Place


def caller() -> Place | None:
    """The innermost line of the user's code that is running."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        if owner_of(frame.f_code.co_filename) == "user":
            return Place(frame.f_code.co_filename, frame.f_lineno)
        frame = frame.f_back
    return None


def here() -> tuple[Place, ...]:
    """`caller`, in the form that a `Problem` takes."""
    return (place,) if (place := caller()) else ()
