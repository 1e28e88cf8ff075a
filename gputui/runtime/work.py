"""What a program asks of a GPU, as plain values. Each is submitted to a stream through `Runtime.submit`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from numpy.typing import NDArray

from gputui.executor.execution import Outcome
from gputui.executor.kernel import Kernel, LaunchConfig
from gputui.executor.memory import Allocation
from gputui.profile.profile import Direction
from gputui.runtime.timeline import Event, Stream

View = NDArray[Any]
"""Bytes of this process, which may stand in for the device's. They need not be contiguous."""


class Launch(NamedTuple):
    kernel: Kernel
    config: LaunchConfig
    parameters: bytes
    cooperative: bool = False


class Routine(NamedTuple):
    """A library's kernels. NumPy computes their result, and their time is an estimate."""

    library: str
    name: str
    ns: float
    compute: Callable[..., object]
    """It is given the views that it reads, and then those that it writes."""
    reads: tuple[View, ...]
    writes: tuple[View, ...]


class Copy(NamedTuple):
    direction: Direction
    target: View
    source: View
    size: int
    """The bytes that cross the bus, which for Numba include the gaps in a strided array."""
    pinned: bool
    """Between two GPUs, whether one has access to the other."""
    blocking: bool
    """Whether the call is not of the `Async` kind. Whether it really waits follows CUDA's rules."""
    untouched: int = 0
    """The bytes of a pageable target for which the system has yet to find pages."""


class Memset(NamedTuple):
    target: View
    value: int
    blocking: bool


class Prefetch(NamedTuple):
    """Moves managed memory at the bus's full rate, which spares the next kernel its page faults."""

    allocation: Allocation
    offset: int
    size: int
    to_device: bool


class StreamOrdered(NamedTuple):
    """The point in a stream at which `cudaMallocAsync` gives memory, or `cudaFreeAsync` takes it back."""

    allocation: Allocation
    frees: bool


class HostCall(NamedTuple):
    """A host function in a stream. The front end calls it, once this has been submitted."""

    function: int = 0
    data: int = 0


class Record(NamedTuple):
    event: Event


class Wait(NamedTuple):
    """Keeps the stream's later work behind an event."""

    event: Event


Work = Launch | Routine | Copy | Memset | Prefetch | StreamOrdered | HostCall | Record | Wait


class Done(NamedTuple):
    """Work that has been executed, and where the model places it in time."""

    work: Work
    stream: Stream
    start: float
    ns: float = 0
    outcome: Outcome | None = None
    """What a launch did."""
    was_set_aside: bool = False
