"""What one launch did, and why it took the time that it took."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct

from gputui.problem import Place


class Bottleneck(StrEnum):
    """What can hold a kernel back. Saved profiles hold these values, so reword `bottlenecks.LABELS` instead."""

    ISSUE = "instruction issue"
    FP32 = "float32 pipe"
    FP64 = "float64 pipe"
    INTEGER = "integer pipe"
    SPECIAL = "special function pipe"
    TENSOR = "tensor pipe"
    LOAD_STORE = "load and store pipe"
    L1 = "L1 and shared memory"
    CONSTANT = "constant cache"
    L2 = "L2 cache"
    DRAM = "DRAM"
    BUS = "PCIe"
    ATOMICS = "atomics"
    LATENCY = "latency"
    SCHEDULING = "block scheduling"
    MIGRATION = "page migration"
    PRINTF = "printf"


class Stall(StrEnum):
    """What a warp is doing when it issues nothing, in Nsight Compute's words."""

    LONG_SCOREBOARD = "long_scoreboard"
    SHORT_SCOREBOARD = "short_scoreboard"
    BARRIER = "barrier"
    WAIT = "wait"
    MATH_PIPE_THROTTLE = "math_pipe_throttle"
    MIO_THROTTLE = "mio_throttle"
    LG_THROTTLE = "lg_throttle"
    NOT_SELECTED = "not_selected"
    BRANCH_RESOLVING = "branch_resolving"


class Counters(Struct, frozen=True, kw_only=True):
    """A request is one warp's memory instruction, a sector 32 bytes, a wavefront one pass through the banks."""

    warp_instructions: int = 0
    thread_instructions: int = 0
    branches: int = 0
    divergent_branches: int = 0
    flops_single: int = 0
    flops_double: int = 0
    multiplies_single: int = 0
    multiplies_double: int = 0
    fused_single: int = 0
    fused_double: int = 0
    """Multiplications and multiply-adds, which are among those."""
    flops_tensor: int = 0
    integer_divisions: int = 0
    """Divisions by a variable, counted by the warp."""
    global_load_requests: int = 0
    global_load_sectors: int = 0
    global_load_transactions: int = 0
    """Sectors from Pascal on, 128-byte lines on Fermi and Kepler, and segments before that."""
    global_load_bytes: int = 0
    global_store_requests: int = 0
    global_store_sectors: int = 0
    global_store_transactions: int = 0
    global_store_bytes: int = 0
    global_atomic_requests: int = 0
    shared_load_requests: int = 0
    shared_load_wavefronts: int = 0
    shared_load_bytes: int = 0
    shared_store_requests: int = 0
    shared_store_wavefronts: int = 0
    shared_store_bytes: int = 0
    shared_atomic_requests: int = 0
    local_load_requests: int = 0
    local_store_requests: int = 0
    local_load_sectors: int = 0
    local_store_sectors: int = 0
    constant_requests: int = 0
    constant_passes: int = 0
    texture_fetches: int = 0
    barriers: int = 0
    shuffles: int = 0
    """Fetches, barriers and shuffles are counted by the warp."""
    device_prints: int = 0
    """Prints are counted by the thread."""
    repeated_stores: int = 0
    repeated_loads: int = 0
    """Requests for a global address that the thread used a moment ago. A loaded array is one that it never writes."""
    loaded_products: int = 0
    """Multiply-adds, by the warp, whose factors both come straight from memory."""
    l2_read_sectors: int = 0
    """What loads missed in the L1. This and the rest are estimated from a sample of the accesses."""
    l2_write_sectors: int = 0
    l1_sectors: int = 0
    l1_hit_sectors: int = 0
    """Of loads, stores and atomics alike."""
    dram_read_bytes: int = 0
    dram_write_bytes: int = 0


class Request(Struct, frozen=True):
    """One warp's load, store or atomic: the costliest that an instruction made in one block."""

    space: Literal["global", "shared", "local", "constant"]
    access: Literal["load", "store", "atomic"]
    size: int
    """The bytes that each lane moves."""
    offsets: tuple[int | None, ...]
    """Each lane's address, or None if it was idle. 0 is the start of a cache line, and of bank 0."""
    sectors: int
    passes: int


class Line(Struct, frozen=True):
    place: Place
    share: float
    """This line's part of the launch's cost, from 0 to 1."""
    limit: Bottleneck
    """The bottleneck through which most of the line's cost arises."""
    counters: Counters
    lanes: int = 0
    """A bit for each lane that was active on one warp's visit. 0 if the block that was watched never came here."""
    requests: tuple[Request, ...] = ()


class Occupancy(Struct, frozen=True):
    blocks_per_sm: int
    warps_per_sm: int
    max_warps_per_sm: int
    caps: dict[str, int]
    """How many blocks each of an SM's resources has room for."""


class Analysis(Struct, frozen=True, kw_only=True):
    counters: Counters
    limits: dict[Bottleneck, int]
    """The time that each named limit alone would need. The largest explains the launch."""
    occupancy: Occupancy
    achieved_occupancy: float
    """The mean resident warps of a busy SM over the most that it holds, from 0 to 1."""
    busy_sms: float
    """The share of the time for which the average SM has a block, from 0 to 1."""
    local_bytes: int
    """The size of each thread's local arrays."""
    spilled_bytes: int
    """What a thread keeps in local memory for want of registers."""
    lines: tuple[Line, ...]
    utilisation: dict[Bottleneck, float] = {}
    """The share of each part's peak that the launch used, over the whole GPU."""
    stalls: dict[Stall, float] = {}
    """The cycles that a warp spends on each, for every instruction that it issues."""
    device_functions: int = 0
    """How many of the program's own the kernel calls."""
