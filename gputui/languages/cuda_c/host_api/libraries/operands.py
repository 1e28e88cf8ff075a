"""What the libraries share: binding a routine, and turning its pointers into arrays."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gputui.executor.faults import ILLEGAL_ADDRESS, Fault
from gputui.executor.memory import DEVICE_WINDOW
from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api.binding import FUNCTIONS, ApiFunction, Body, Reader, readers_of
from gputui.languages.cuda_c.host_api.session import Session
from gputui.problem import Problem
from gputui.runtime.errors import KernelFault
from gputui.runtime.work import View


def bind(name: str, body: Callable[..., int | None], readers: Sequence[Reader], failure_status: int) -> None:
    """A routine that is given a bad pointer returns success, and its kernel's fault is told by a later call."""

    def call(session: Session, *arguments: object) -> None:
        with session.faults_deferred():
            body(session, *arguments)

    FUNCTIONS[name.encode()] = ApiFunction(name, call, tuple(readers), True, True, failure_status)


def library_api(failure_status: int) -> Callable[[Body], Body]:
    def register(body: Body) -> Body:
        bind(body.__name__, body, readers_of(body), failure_status)
        return body

    return register


def on_device(
    session: Session, what: str, address: int, dtype: Any, shape: Sequence[int], steps: Sequence[int]
) -> View:
    """`what` names the operand, as in "cublasSgemm's A". `steps` are counted in elements."""
    dtype, memory = np.dtype(dtype), session.runtime.memory
    if not all(shape):
        return np.empty(shape, dtype)
    span = dtype.itemsize * (1 + sum((size - 1) * step for size, step in zip(shape, steps, strict=True)))
    if (allocation := memory.find(address)) is None:
        raise _fault(session, what, *_why_not_found(session, address))
    if (room := allocation.address + allocation.size - address) < span:
        advice = "Compare its sizes, strides and leading dimension with the allocation's size."
        cause = f"spans {span:,} bytes, and its allocation has only {room:,} from there"
        raise _fault(session, what, Kind.OUT_OF_BOUNDS, cause, advice)
    gpu = session.runtime.gpus[session.runtime.host.gpu]
    if allocation.kind == "device" and allocation.gpu not in (gpu.number, *gpu.peers):
        cause = f"is on GPU {allocation.gpu}, and the routine runs on GPU {gpu.number}"
        raise _fault(session, what, Kind.WRONG_GPU, cause, "Call cudaSetDevice first.")
    strides = [step * dtype.itemsize for step in steps]
    return np.ndarray(shape, dtype, allocation.data, address - allocation.address, strides)


def _why_not_found(session: Session, address: int) -> tuple[Kind, str, str]:
    if session.runtime.memory.was_freed(address):
        return Kind.USE_AFTER_FREE, "was freed already", "Free it after its last use."
    if not address or address in DEVICE_WINDOW:
        return Kind.OUT_OF_BOUNDS, "lies outside every allocation", "Allocate it with cudaMalloc, and check the offset."
    advice = "Allocate it with cudaMalloc and copy it there. A batch's list of pointers must be on the device too."
    return Kind.HOST_POINTER_ON_DEVICE, "is in host memory, which the GPU cannot reach", advice


def _fault(session: Session, what: str, kind: Kind, cause: str, advice: str) -> KernelFault:
    problem = Problem(kind, f"{what} {cause}.", advice, session.here)
    return KernelFault(Fault(ILLEGAL_ADDRESS, problem, (0, 0, 0), (0, 0, 0), None), problem)
