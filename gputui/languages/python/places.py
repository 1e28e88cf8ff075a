"""Tells the user's code from ours and from libraries."""

import os
import site
import sys
import sysconfig
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Literal

import numba
import numpy

from gputui.folders import PACKAGE
from gputui.problem import Place

Owner = Literal["user", "gputui", "python", "library"]

_FOLDERS: list[tuple[str | Path, Owner]] = [
    (PACKAGE, "gputui"),
    *((folder, "library") for folder in (*site.getsitepackages(), site.getusersitepackages())),
    *((module.__path__[0], "library") for module in (numba, numpy)),  # They may come from PYTHONPATH.
    (sysconfig.get_path("stdlib"), "python"),
]
_claimed: set[str] = set()


def claim(filename: str) -> None:
    """Marks a file as the user's wherever it lies, as a sample inside our own package does."""
    _claimed.add(filename)
    owner_of.cache_clear()


@cache
def owner_of(filename: str) -> Owner:
    if filename in _claimed:
        return "user"
    if filename.startswith("<"):
        return "python" if filename.startswith("<frozen") else "library"
    path = os.path.normcase(filename)
    return next((owner for folder, owner in _FOLDERS if path.startswith(os.path.normcase(folder) + os.sep)), "user")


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
