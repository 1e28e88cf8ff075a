"""The `cuda.jit` decorator."""

import inspect
import warnings
from collections.abc import Callable
from typing import Any

from numba import config
from numba.core import errors, sigutils, types

from gputui.kinds import Kind
from gputui.languages.python.compiler import Options
from gputui.languages.python.host_api.errors import explained, lacking
from gputui.languages.python.host_api.launching.dispatcher import CUDADispatcher
from gputui.languages.python.host_api.launching.overload import LaunchOptions
from gputui.languages.python.host_api.memory.layout import as_sizes
from gputui.languages.python.host_api.session import host_call, session

WITHOUT_EFFECT = frozenset({"boundscheck", "cache", "forceinline", "lto", "nopython", "shared_memory_carveout"})


@host_call
def jit(
    func_or_sig: Any = None,
    device: bool = False,
    inline: Any = "never",
    *,
    debug: bool | None = None,
    opt: bool | None = None,
    lineinfo: bool = False,
    fastmath: Any = False,
    max_registers: int | None = None,
    launch_bounds: Any = None,
    extensions: Any = (),
    link: Any = (),
    **others: Any,
) -> Any:
    debug = bool(config.CUDA_DEBUGINFO_DEFAULT if debug is None else debug)
    _check_options(others, link)
    _warn_of_conflicts(debug, opt is None or opt, lineinfo)
    options = Options(fastmath=bool(fastmath), debug=debug, inline={True: "always", False: "never"}.get(inline, inline))
    max_threads = as_sizes(launch_bounds)[0] if launch_bounds else None
    has_one_signature = sigutils.is_signature(func_or_sig)
    signatures = [func_or_sig] if has_one_signature else func_or_sig if isinstance(func_or_sig, list) else []

    @host_call
    def decorate(function: Callable[..., Any]) -> CUDADispatcher:
        if not inspect.isfunction(function):
            message = f"cuda.jit takes a plain Python function, not a {type(function).__name__}."
            raise explained(TypeError(message), Kind.COMPILE_ERROR, message, "Keep one decorator on the function.")
        launch_options = LaunchOptions(max_registers, max_threads, list(extensions))
        dispatcher = CUDADispatcher(function, options, launch_options, device, signatures if device else ())
        if signatures:
            _compile_now(dispatcher, signatures, device)
            dispatcher.specialized = has_one_signature
            dispatcher.disable_compile()
        return dispatcher

    return decorate if func_or_sig is None or signatures else decorate(func_or_sig)


def _compile_now(dispatcher: CUDADispatcher, signatures: list[Any], is_device: bool) -> None:
    if is_device:
        session.need_context()
        dispatcher.compile_signatures()
        return
    for signature in signatures:
        if sigutils.normalize_signature(signature)[1] not in (None, types.void):
            message = "CUDA kernel must have void return type."
            advice = "Write results into an array argument, or add device=True if kernels call this function."
            raise explained(TypeError(message), Kind.COMPILE_ERROR, message, advice)
        dispatcher.compile(signature)


def _check_options(others: dict[str, Any], link: Any) -> None:
    if link:
        raise lacking("linking PTX or CUDA C into a kernel")
    if others.get("boundscheck"):
        raise NotImplementedError("bounds checking is not supported for CUDA")
    for name in others.keys() - WITHOUT_EFFECT:
        message = f"cuda.jit has no option named {name}."
        raise explained(TypeError(message), Kind.COMPILE_ERROR, message, "Remove it. A signature goes first, unnamed.")


def _warn_of_conflicts(debug: bool, opt: bool, lineinfo: bool) -> None:
    conflicts = {
        "debug=True with opt=True is not supported by CUDA. Set debug=False or opt=False.": opt,
        "debug and lineinfo are mutually exclusive. Use one of them.": lineinfo,
    }
    for message, applies in conflicts.items():
        if debug and applies:
            warnings.warn(errors.NumbaInvalidConfigWarning(message, highlighting=False), stacklevel=4)
