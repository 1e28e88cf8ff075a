"""The exceptions that Numba raises, each able to carry the problem that we show if the program does not catch it."""

from typing import TypeVar

from gputui.kinds import Kind
from gputui.languages.python.places import here
from gputui.problem import Problem
from gputui.runtime.errors import CudaError

Error = TypeVar("Error", bound=BaseException)

DRIVER_CODES = {
    "CUDA_ERROR_INVALID_VALUE": 1,
    "CUDA_ERROR_OUT_OF_MEMORY": 2,
    "CUDA_ERROR_INVALID_HANDLE": 400,
    "CUDA_ERROR_NOT_READY": 600,
    "CUDA_ERROR_ILLEGAL_ADDRESS": 700,
    "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES": 701,
    "CUDA_ERROR_LAUNCH_TIMEOUT": 702,
    "CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED": 712,
    "CUDA_ERROR_MISALIGNED_ADDRESS": 716,
    "CUDA_ERROR_LAUNCH_FAILED": 719,
    "CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE": 720,
}
DRIVER_NAMES = {
    "cudaErrorInvalidValue": "CUDA_ERROR_INVALID_VALUE",
    "cudaErrorMemoryAllocation": "CUDA_ERROR_OUT_OF_MEMORY",
    "cudaErrorIllegalAddress": "CUDA_ERROR_ILLEGAL_ADDRESS",
    "cudaErrorLaunchOutOfResources": "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES",
    "cudaErrorLaunchTimeout": "CUDA_ERROR_LAUNCH_TIMEOUT",
    "cudaErrorMisalignedAddress": "CUDA_ERROR_MISALIGNED_ADDRESS",
    "cudaErrorCooperativeLaunchTooLarge": "CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE",
}


class CudaDriverError(Exception):
    pass


class CudaRuntimeError(Exception):
    pass


class CudaSupportError(ImportError):
    pass


class NvvmError(Exception):
    pass


class KernelRuntimeError(RuntimeError):
    pass


class CudaAPIError(CudaDriverError):
    problem: Problem

    def __init__(self, code: int, msg: str) -> None:
        super().__init__(code, msg)
        self.code = code
        self.msg = msg

    @property
    def name(self) -> str:
        return next((name for name, code in DRIVER_CODES.items() if code == self.code), "")

    def __str__(self) -> str:
        return f"[{self.code}] {self.msg}"


def carrying(error: Error, problem: Problem) -> Error:
    vars(error)["problem"] = problem
    return error


def explained(error: Error, kind: Kind, message: str, advice: str) -> Error:
    """`error` keeps Numba's wording for programs that catch it. Users read ours."""
    return carrying(error, Problem(kind, message, advice, here()))


def driver_error(name: str, problem: Problem) -> CudaAPIError:
    return carrying(CudaAPIError(DRIVER_CODES[name], f"{name}: {problem.message}"), problem)


def invalid_call(name: str, message: str, advice: str) -> CudaAPIError:
    return driver_error(name, Problem(Kind.INVALID_CALL, message, advice, here()))


def from_runtime(error: CudaError) -> CudaAPIError:
    return driver_error(DRIVER_NAMES.get(error.name, "CUDA_ERROR_LAUNCH_FAILED"), error.problem)


def lacking(what: str, kind: type[Exception] = NotImplementedError) -> Exception:
    message = f"gputui lacks {what}."
    return explained(
        kind(message), Kind.UNSUPPORTED, message, "It needs a real GPU. gputui help numba lists what runs here."
    )
