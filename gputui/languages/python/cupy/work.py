"""Puts what NumPy has computed on the timeline, as the work that CuPy would have given the GPU."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from gputui.languages.python.cupy import calls
from gputui.languages.python.cupy.calls import api
from gputui.languages.python.cupy.estimates import Estimate, Kernel, Operation
from gputui.languages.python.cupy.streams import Stream, get_current_stream
from gputui.languages.python.host_api.session import session
from gputui.profile.profile import Direction
from gputui.runtime.work import Copy, Memset, Routine, View

_fusions: list[list[Operation]] = []


def launch(estimate: Estimate, name: str, inputs: Sequence[View], outputs: Sequence[View], axis: Any = None) -> None:
    operation = Operation(session.runtime.device, name, inputs, outputs, axis)
    if not any(view.size for view in outputs):
        return
    if _fusions:
        _fusions[-1].append(operation)
    else:
        submit(estimate(operation), inputs, outputs)


def submit(kernels: list[Kernel], inputs: Sequence[View] = (), outputs: Sequence[View] = ()) -> None:
    runtime, queue = session.runtime, get_current_stream().queue
    for number, kernel in enumerate(kernels, 1):
        reads, writes = tuple(inputs) if number == 1 else (), tuple(outputs) if number == len(kernels) else ()
        if kernel.is_compiled:
            calls.pay_for_compiling(kernel.name)
        with api("cuLaunchKernel", calls.OPERATION if number == 1 else calls.CALL):
            runtime.submit(queue, Routine("CuPy", kernel.name, kernel.ns, _computed_already, reads, writes))


def _computed_already(*views: View) -> None:
    pass


@contextmanager
def fused() -> Iterator[list[Operation]]:
    """Gathers operations, and launches none."""
    _fusions.append([])
    try:
        yield _fusions[-1]
    finally:
        _fusions.pop()


def clear(target: View) -> None:
    if target.size:
        with api("cudaMemsetAsync", calls.RAW_LAUNCH):
            session.runtime.submit(get_current_stream().queue, Memset(target.ravel("K").view("u1"), 0, blocking=False))


def copy(direction: Direction, target: View, source: View, stream: Stream | None = None, staged: bool = False) -> None:
    """With `staged`, a pageable source goes by way of pinned memory, at the host's cost."""
    runtime, host = session.runtime, source if direction == "HtoD" else target
    if not target.size:
        return
    pinned = direction != "DtoD" and runtime.heap.is_pinned(host.ctypes.data)
    staging = target.nbytes / calls.STAGING_RATE if staged and not pinned else 0
    with api("cudaMemcpyAsync", calls.OPERATION + staging):
        work = Copy(direction, target, source, target.nbytes, pinned or staged, blocking=False)
        runtime.submit((stream or get_current_stream()).queue, work)
