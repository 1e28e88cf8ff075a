"""Tells the user's files from ours, the compilers' and those of libraries."""

import os
import site
import sys
import sysconfig
from functools import cache
from importlib.util import find_spec
from typing import Literal

from gputui.folders import KERNELS, LESSONS, PACKAGE, cccl

Owner = Literal["user", "gputui", "compiler", "python", "library"]
PACKAGES: dict[str, Owner] = {"numba": "compiler", "ziglang": "compiler", "numpy": "library"}
"""These may come from PYTHONPATH."""

_claimed: set[str] = set()


def claim(file: str) -> None:
    """Marks a file as the user's wherever it lies."""
    _claimed.add(_canonical(file))
    owner_of.cache_clear()


@cache
def owner_of(file: str) -> Owner:
    if file.startswith("<"):
        return "python" if file.startswith("<frozen") else "library"
    if (path := _canonical(file)) in _claimed:
        return "user"
    return next((owner for folder, owner in _folders() if path.startswith(folder)), "user")


def is_toolchain(file: str) -> bool:
    """Whether device code from this file has no line that a user would know."""
    return owner_of(file) in ("gputui", "compiler")


@cache
def _folders() -> list[tuple[str, Owner]]:
    """Inner folders come first."""
    folders: list[tuple[str, Owner]] = [(str(KERNELS), "user"), (str(LESSONS), "user"), (str(PACKAGE), "gputui")]
    for name, owner in PACKAGES.items():
        if (spec := find_spec(name)) and spec.origin:
            folders.append((os.path.dirname(spec.origin), owner))
    folders += [(os.path.join(root, "nvidia", "cu13"), "compiler") for root in (*sys.path, str(cccl()))]
    folders += [(folder, "library") for folder in (*site.getsitepackages(), site.getusersitepackages())]
    folders.append((sysconfig.get_path("stdlib"), "python"))
    return [(_canonical(folder) + os.sep, owner) for folder, owner in folders]


def _canonical(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))
