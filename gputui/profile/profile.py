"""The `Profile`: the one plain value from which every table and pane is drawn. Times are in nanoseconds."""

from typing import Literal

from msgspec import Struct

from gputui.problem import Place, Problem
from gputui.profile.analysis import Analysis

Dim3 = tuple[int, int, int]
Direction = Literal["HtoD", "DtoH", "DtoD", "PtoP", "memset"]
SyncMode = Literal["spin", "block"]
HostApi = Literal["CUDA C", "Numba", "CuPy"]


def coordinates(number: int, sizes: Dim3) -> Dim3:
    return number % sizes[0], number // sizes[0] % sizes[1], number // (sizes[0] * sizes[1])


class Timers(Struct, frozen=True):
    """One launch or copy as the host's stopwatches see it, counted from the call.

    Time spent queued behind earlier work is left out, and so are one-time costs. None means not known.
    """

    starts: int | None
    """When the device begins the work."""
    returns: int | None
    """When the call returns: what `gettimeofday` shows without a synchronise."""
    synced: int | None
    """When a synchronise after the call returns: what `gettimeofday` shows with one."""
    events: int | None
    """Between two events recorded around the call."""
    clock: int | None
    """CPU time until `synced`: what `clock()` shows."""


class Activity(Struct, frozen=True, kw_only=True):
    """Work that the device did."""

    start: int
    ns: int
    stream: int
    correlation: int
    """Shared with the API call that asked for the work."""
    place: Place | None
    timers: Timers
    gpu: int = 0
    api: HostApi | None = None
    """What the program asked for it with. None if that is not known."""


class Launch(Activity, frozen=True, kw_only=True):
    kernel: str
    signature: str
    """The name with its argument types."""
    grid: Dim3
    block: Dim3
    registers: int
    static_shared: int
    dynamic_shared: int
    analysis: Analysis | None
    """Equal launches share one object. None for a measured launch, and for an estimate."""
    library: str = ""
    """Whose kernel it is, if not the program's own."""
    depth: int = 0
    """1 if a kernel launched it, 2 if that kernel's child did, and so on."""

    @property
    def is_estimate(self) -> bool:
        """A library's routine that was not run as a kernel, and so has a time but no shape and no counts."""
        return bool(self.library) and self.analysis is None


class Copy(Activity, frozen=True, kw_only=True):
    direction: Direction
    bytes: int
    pinned: bool


class Call(Struct, frozen=True):
    """Host time inside one CUDA API call, waiting included."""

    name: str
    start: int
    ns: int
    correlation: int
    place: Place | None


class Setup(Struct, frozen=True):
    """A cost that a program pays once, such as creating the context or compiling a kernel."""

    what: str
    start: int
    ns: int
    place: Place | None


class ClockRead(Struct, frozen=True):
    """The program looked at one of the host's clocks."""

    at: int
    correlation: int
    """That of the last API call before it."""
    place: Place | None


class Transfers(Struct, frozen=True):
    count: int = 0
    bytes: int = 0
    smallest: int = 0
    largest: int = 0
    ns: int = 0


class Migrations(Struct, frozen=True):
    """All the moves of managed memory."""

    to_device: Transfers = Transfers()
    to_host: Transfers = Transfers()
    fault_groups: int = 0
    fault_ns: int = 0
    """The time for which kernels stalled."""
    host_faults: int = 0
    prefetch_ns: int = 0
    """The time of the moves to the GPU that no fault asked for."""


class Gpu(Struct, frozen=True, kw_only=True):
    """What a report needs to know of the device, so that a saved profile stands alone."""

    compute_capability: tuple[int, int]
    sms: int
    mhz: int
    gflops_single: float
    gflops_double: float
    dram_rate: float
    """The peak, in GB/s."""
    bus_rate: float = 0
    """The rate of a copy from pinned memory, in GB/s; 0 if not known."""
    l1_rate: float = 0
    l2_rate: float = 0
    """The peaks of all SMs' L1s and of the L2, in GB/s; 0 if not known, or there is none."""
    checked: bool
    """Whether the model's times for this device were compared with the hardware."""


class Profile(Struct, frozen=True, kw_only=True):
    command: tuple[str, ...]
    pid: int
    device: str
    """The full name, such as `NVIDIA H100 80GB HBM3`."""
    gpu: Gpu
    source: Literal["modelled", "measured"]
    sync: SyncMode
    sampled: bool = False
    """Only some blocks ran: figures are estimates and the program's results are invalid."""
    launches: list[Launch]
    copies: list[Copy]
    calls: list[Call]
    setups: list[Setup]
    findings: list[Problem]
    clock_reads: list[ClockRead] = []
    """The first thousand readings of the host's clocks."""
    migrations: Migrations = Migrations()
    queue_wait_ns: int = 0
    """The time for which launches waited for room in the queue."""
    device_launches: list[Launch] = []
    """What kernels launched. Each has the correlation of the host's launch, whose time includes its own."""
    timed_alone: bool = False
    """The host waited before and after each launch and copy, so nothing overlapped."""
