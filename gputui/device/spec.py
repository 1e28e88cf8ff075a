"""What a device file holds. Times are in nanoseconds, rates in GB/s (so bytes per nanosecond) and sizes in bytes."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from gputui.device.features import Feature
from gputui.profile.profile import Gpu

Count = Annotated[int, Meta(gt=0, lt=2**48)]
Size = Annotated[int, Meta(ge=0, lt=2**48)]
Rate = Annotated[float, Meta(ge=1e-6, le=1e12)]
Time = Annotated[float, Meta(ge=0, le=1e12)]


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One table of the file. A misspelt key is an error, never a silent default."""


class Limits(Section, frozen=True):
    threads_per_block: Annotated[int, Meta(gt=0, le=1024)]
    block: tuple[Count, Count, Count]
    grid: tuple[Count, Count, Count]
    warps_per_sm: Count
    blocks_per_sm: Count
    registers_per_sm: Count
    registers_per_thread: Count
    shared_per_sm: Count
    shared_per_block: Count
    shared_per_block_opt_in: Count
    shared_reserved: Size
    """Shared memory that the system takes from every block."""
    constant: Count
    register_unit: Count
    warp_unit: Count
    shared_unit: Count


class Pipes(Section, frozen=True, kw_only=True):
    """Lanes that one SM finishes in a cycle."""

    schedulers: Count
    efficiency: Annotated[float, Meta(gt=0, le=1)] = 1
    """The share of the issue slots that ordinary code fills at best."""
    issue: Rate
    fp32: Rate
    fp64: Rate
    integer: Rate
    special: Rate


class MemorySpec(Section, frozen=True):
    size: Count
    dram_rate: Rate
    """The datasheet's peak."""
    dram_efficiency: Annotated[float, Meta(gt=0, le=1)]
    """The share of the peak that a streaming kernel reaches."""
    bus_bits: Count
    mhz: Count
    ecc: bool
    l1_size: Annotated[int, Meta(ge=0, le=1 << 24)]
    """0 if global loads do not go through an L1."""
    l1_holds_shared: bool
    """Whether the blocks' shared memory is taken out of the L1."""
    l2_size: Annotated[int, Meta(ge=0, le=1 << 32)]
    l2_usable: Annotated[float, Meta(gt=0, le=1)]
    """The share of the L2 that one working set can keep."""
    l2_copy_share: Annotated[float, Meta(ge=0, le=1)]
    """The share that a copy from the host may fill."""
    l2_read_rate: Rate
    l2_write_rate: Rate
    pass_cycles: Rate
    """For one pass through the banks of shared memory or the L1."""
    constant_cycles: Rate
    """The cycles for each distinct address in a request."""
    atomic_interval: Time
    """Between atomics that queue for one address."""
    float_atomic_interval: Time


class Latency(Section, frozen=True):
    """In cycles."""

    arithmetic: Time
    branch: Time
    shared: Time
    constant_pass: Time
    """The cycles for each distinct address after the first."""
    l1: Time
    l2: Time
    dram: Time
    bus: Time
    """A load's wait for the host's memory."""
    barrier: Time
    grid_barrier: Time
    block_start: Time
    """The time from one block's end to the start of the next in its place."""
    warp_start: Time = 0
    """What each of a block's warps adds to that."""


class Stalls(Section, frozen=True):
    """What the driver does for a running kernel."""

    page_fault: Time
    """For the first touch of managed memory that is on the host."""
    migration_rate: Rate
    first_printf: Time
    printf: Time


class Link(Section, frozen=True):
    """One direction of the bus between host and device."""

    latency: Time
    rate: Rate
    pageable_rate: Rate
    """How fast the host moves pageable memory through the driver's pinned buffer."""
    staged: Size
    """A pageable copy up to this size fits in that buffer, and so crosses at the full rate."""


class HostSpec(Section, frozen=True):
    """What the driver costs the host."""

    context: Time
    module_load: Time
    call: Time
    launch: Time
    copy: Time
    event_record: Time
    allocate: Time
    free: Time
    allocate_rate: Rate
    pin: Time
    pin_rate: Rate
    submit: Time
    """The time from a call's return until an idle device starts the work."""
    gap: Time
    """Between two pieces of work in one stream."""
    notice: Time
    """The time from the end of the work until a spinning host sees it."""
    wake: tuple[Time, Time]
    """The same for a host that blocked, after a short sleep and after a long one."""
    queue_depth: Count


class Device(Section, frozen=True):
    format: Literal[1]
    name: str
    compute_capability: tuple[Count, Size]
    checked: bool
    """Whether the model's times for this device were compared with the hardware."""
    sms: Count
    mhz: Count
    copy_engines: Count
    launch_floor: Time
    """The duration of an empty kernel."""
    block_interval: Time
    """The time that the GPU needs to hand out one block."""
    limits: Limits
    pipes: Pipes
    memory: MemorySpec
    latency: Latency
    stalls: Stalls
    to_device: Link
    to_host: Link
    host: HostSpec

    def has(self, feature: Feature) -> bool:
        return self.compute_capability >= feature.since

    def summary(self) -> Gpu:
        fused = 2 * self.sms * self.mhz / 1000  # A multiply-add counts as two operations.
        return Gpu(
            compute_capability=self.compute_capability,
            sms=self.sms,
            mhz=self.mhz,
            gflops_single=fused * self.pipes.fp32,
            gflops_double=fused * self.pipes.fp64,
            dram_rate=self.memory.dram_rate,
            bus_rate=self.to_device.rate,
            checked=self.checked,
        )
