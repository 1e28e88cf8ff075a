"""The way in for every CuPy call: what it costs the host, and the exceptions that it raises."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import wraps
from typing import ParamSpec, TypeVar

import numpy as np

from gputui.kinds import Kind
from gputui.languages.python.host_api.errors import DRIVER_NAMES, CudaAPIError, carrying, explained
from gputui.languages.python.host_api.session import host_call, session
from gputui.languages.python.places import caller, here
from gputui.problem import Problem, Refusal
from gputui.runtime.errors import CudaError, KernelFault

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

# Nanoseconds on top of the driver's costs, measured beside an H200. docs/cupy.md has the method.
CALL, RAW_LAUNCH, OPERATION = 1_000, 4_200, 10_500
RAW_COMPILATION, COMPILATION = 39e6, 160e6
STAGING_RATE = 8.8
"""In bytes a nanosecond: CuPy copies a host array to pinned memory before it sends it."""
DESCRIPTIONS = {
    "cudaErrorIllegalAddress": "an illegal memory access was encountered",
    "cudaErrorMisalignedAddress": "misaligned address",
    "cudaErrorLaunchFailure": "unspecified launch failure",
    "cudaErrorInvalidValue": "invalid argument",
    "cudaErrorInvalidDevice": "invalid device ordinal",
    "cudaErrorInvalidResourceHandle": "invalid resource handle",
    "cudaErrorNotReady": "device not ready",
    "cudaErrorLaunchOutOfResources": "too many resources requested for launch",
}
RUNTIME_NAMES = {driver: runtime for runtime, driver in DRIVER_NAMES.items()}


class CUDARuntimeError(RuntimeError):
    pass


class CUDADriverError(RuntimeError):
    pass


class CompileException(Exception):
    pass


class OutOfMemoryError(MemoryError):
    pass


def cupy_call(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """As `host_call`, with CuPy's exceptions. Like a GPU, it says nothing of overflow or of division by zero."""

    @host_call
    @wraps(function)
    def call(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        session.release_the_dead()  # Here, so that unmapping them is not the program's time.
        try:
            with np.errstate(all="ignore"):
                return function(*args, **kwargs)
        except CudaAPIError as fault:
            raise runtime_error(RUNTIME_NAMES.get(fault.name, "cudaErrorLaunchFailure"), fault.problem) from None
        except CudaError as error:
            if isinstance(error, KernelFault):
                session.runtime.report(error.problem)
            raise runtime_error(error.name, error.problem) from None
        except Refusal as refusal:
            raise carrying(CompileException(refusal.problem.message), refusal.problem) from None

    return call


def api(name: str, overhead: float = CALL) -> AbstractContextManager[None]:
    return session.driver_call(name, overhead, "CuPy")


def pay_for_compiling(name: str, ns: float = COMPILATION) -> None:
    """CuPy compiles each kernel when it is first used. Its cache on disk is taken to be empty."""
    session.runtime.load_library(name, ns, "compiling", caller())


def runtime_error(name: str, problem: Problem) -> CUDARuntimeError:
    return carrying(CUDARuntimeError(f"{name}: {DESCRIPTIONS.get(name, problem.message)}"), problem)


def invalid_call(name: str, message: str, advice: str) -> CUDARuntimeError:
    return runtime_error(name, Problem(Kind.INVALID_CALL, message, advice, here()))


def unsupported_type(value: object) -> TypeError:
    message = f"CuPy cannot compute with a {type(value).__module__}.{type(value).__name__}, which is on the host."
    error = TypeError(f"Unsupported type {type(value)}")
    return explained(error, Kind.INVALID_CALL, f"TypeError: {error}. {message}", "Send it first, with cupy.asarray.")


def lacking(what: str, kind: type[Exception] = NotImplementedError) -> Exception:
    message = f"gputui's CuPy lacks {what}."
    return explained(
        kind(message), Kind.UNSUPPORTED, message, "It needs a real GPU. gputui help cupy lists what runs here."
    )
