"""What stands between a launch's square brackets."""

from functools import partial
from math import prod
from numbers import Integral
from typing import Any

from numba import config

from gputui.executor.kernel import LaunchConfig
from gputui.kinds import Kind
from gputui.languages.python.host_api.errors import explained
from gputui.languages.python.host_api.session import session
from gputui.profile.profile import Dim3

LOW_OCCUPANCY_GRID = 128


class ConfiguredKernel(partial[None]):
    """`kernel[...]`: the launching method, with its configuration and stream."""

    griddim = property(lambda self: self.args[0].grid)
    blockdim = property(lambda self: self.args[0].block)
    sharedmem = property(lambda self: self.args[0].dynamic_shared)
    stream = property(lambda self: self.args[1])


def config_of(name: str, grid: Any, block: Any, dynamic_shared: Any) -> LaunchConfig:
    if grid is None or block is None:
        raise not_configured(name)
    if not isinstance(dynamic_shared, Integral):
        message = f"The fourth value in {name}[...] is a whole number of bytes, not {dynamic_shared!r}."
        raise explained(TypeError(message), Kind.INVALID_LAUNCH, message, "Write [blocks, threads, stream, bytes].")
    launch = LaunchConfig(_dim3(name, "grid", grid), _dim3(name, "block", block), int(dynamic_shared))
    if 0 < (blocks := prod(launch.grid)) < LOW_OCCUPANCY_GRID and config.CUDA_LOW_OCCUPANCY_WARNINGS:
        session.warn_of_performance(
            f"Grid size {blocks} will likely result in GPU under-utilization due to low occupancy."
        )
    return launch


def not_configured(name: str, text: str = "Kernel launch configuration was not specified.") -> Exception:
    advice = f"Launch it as {name}[blocks, threads](arguments)."
    message = f"{name} is a kernel, so it needs a number of blocks and a number of threads."
    return explained(ValueError(f"{text} {advice}"), Kind.INVALID_LAUNCH, message, advice)


def _dim3(name: str, what: str, given: Any) -> Dim3:
    sizes = list(given) if isinstance(given, tuple | list) else [given]
    error: Exception
    if len(sizes) > 3:
        error = ValueError(f"{what}dim must be a sequence of 1, 2 or 3 integers, got {sizes!r}")
        advice = "Give at most three sizes."
    elif not all(isinstance(size, Integral) for size in sizes):
        error = TypeError(f"{what}dim must be a sequence of integers, got {sizes!r}")
        advice = "Sizes are whole numbers. Count blocks with (n + threads - 1) // threads, or with math.ceil."
    else:
        x, y, z = *map(int, sizes), *[1] * (3 - len(sizes))
        return x, y, z
    raise explained(error, Kind.INVALID_LAUNCH, f"{name} cannot be launched with a {what} of {given!r}.", advice)
