"""Our place in Numba's hierarchy of targets."""

import sys
from collections.abc import Callable
from typing import Any

from numba.core import target_extension

from gputui.ownership import is_toolchain

TARGET = "gputui"
TRIPLE = "nvptx64-nvidia-cuda"
DATA_LAYOUT = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
SHARED_SPACE = 3
CONSTANT_SPACE = 4

NumbaType = Any
Value = Any
"""An llvmlite value."""
Builder = Any
Context = Any
PythonFunction = Callable[..., Any]


class SimulatedCuda(target_extension.CUDA):
    """A kind of CUDA, so that a program's `@overload(target="cuda")` applies."""


target_extension.target_registry[TARGET] = SimulatedCuda


def is_on_device(array: object) -> bool:
    return hasattr(type(array), "__cuda_array_interface__")


def is_library(module: str | None) -> bool:
    """Whether code from this module is Numba's or ours, and so has no line that a user would know."""
    file = getattr(sys.modules.get((module or "").partition(".")[0]), "__file__", None)
    return file is not None and is_toolchain(file)
