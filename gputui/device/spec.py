"""What a device file holds. Times are in nanoseconds, rates in GB/s (so bytes per nanosecond) and sizes in bytes."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from gputui.device.features import Feature
from gputui.profile.constants import LINE_BYTES
from gputui.profile.profile import Gpu

Count = Annotated[int, Meta(gt=0, lt=2**48)]
Size = Annotated[int, Meta(ge=0, lt=2**48)]
Rate = Annotated[float, Meta(ge=1e-6, le=1e12)]
Time = Annotated[float, Meta(ge=0, le=1e12)]
Share = Annotated[float, Meta(ge=0, le=1)]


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
    multiply: Time = 0
    """For 32-bit integers, which borrow the float32 pipe. 0 means half of `fp32`."""
    tensor: Rate = 1024
    """Multiply-adds of 16-bit floats, by `mma.sync`."""
    integer_adds: Share = 0.5
    """The share of additions that the integer pipe runs. The others run as multiply-adds."""
    memory_cycles: Rate = 1
    """Between two loads, stores or shuffles."""
    in_step: Share = 0.5
    """The share of its siblings' work that a warp waits through."""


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
    l2_copy_share: Share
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
    retry_queueing: Share = 0.3
    """The share of the threads retrying a compare-and-swap behind which the next winner queues."""
    shared_retry_passes: Rate = 3.2
    shared_retry_growth: Annotated[float, Meta(ge=1, le=3)] = 1.45
    """A shared atomic that the hardware lacks is a loop. Its passes grow as this power of the conflict."""
    smallest_carve_out: Size = 8192
    """The least that shared memory takes from the L1."""
    read_only_size: Annotated[int, Meta(ge=0, le=1 << 24)] = 0
    """The cache that serves textures and `__ldg` where there is no L1."""
    texture_cycles: Rate = 8
    """For one warp's fetch."""
    instruction_cache: Count = 131072
    l2_efficiency: Share = 0.8
    """The share of its nominal peak that those rates are."""
    l2_least_read: Count = 64
    """A request to the L2 takes as long as this many bytes, even if it wants fewer."""
    l2_slice: Annotated[int, Meta(ge=32, le=1 << 20)] = 512
    """This many neighbouring bytes share one queue of atomics."""
    dram_burst: Literal[32, 64, 128] = 64
    dram_lone_burst: Annotated[int, Meta(ge=0, le=4096)] = 88
    """Opening a row for just one burst takes as long as this many bytes."""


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
    shuffle: Time = 26
    conversion: Time = 19
    index_register: Time = 22
    """For reading `threadIdx` or `blockIdx`."""
    tensor: Time = 28
    """For one `mma.m16n8k16`."""
    handover: Time = 500
    """From one SM's write of a lock or a flag until another sees it."""


class Stalls(Section, frozen=True):
    """What the driver does for a running kernel."""

    page_fault: Time
    """For the first touch of managed memory that is on the host."""
    migration_rate: Rate
    first_printf: Time
    printf: Time
    counters: Time = 2000
    """What reading the hardware's counters adds to a launch's duration."""
    child_launch: Time = 7000
    """From a launch in device code until its kernel starts."""
    child_interval: Time = 530
    """The GPU starts one such launch in this time at best."""
    first_fault: Time = 300e3
    """What the first of a program's faults costs besides."""
    populate_rate: Rate = 15
    """For managed memory that the host has never touched, and which need only be cleared."""
    migration_unit: Literal[65536, 131072, 262144, 524288, 1048576, 2097152] = 65536
    """A fault moves this many bytes."""


class Link(Section, frozen=True):
    """One direction of the bus between host and device."""

    latency: Time
    rate: Rate
    pageable_rate: Rate
    """How fast the host moves pageable memory through the driver's pinned buffer."""
    staged: Size
    """A pageable copy up to this size fits in that buffer, and so crosses at the full rate."""
    chunk: Count = 1 << 20
    """A larger one moves in pieces of this size, one being copied while another crosses the bus."""


class HostSpec(Section, frozen=True):
    """What the driver costs the host."""

    context: Time
    module_load: Time
    """Paid by the first launch from each source file."""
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
    capture: Time = 900
    instantiate: Time = 5200
    graph_upload: Time = 1300
    """Each for one node of a graph. The last is paid by its first launch."""
    graph_launch: Time = 2500
    node_gap: Time = 100
    """Between two nodes of a graph, in place of `gap`."""
    kernel_load: Time = 8000
    load_rate: Rate = 1
    """Each kernel's first launch pays that, and for its code at this rate."""
    first_touch_rate: Rate = 1.6
    """How fast the system supplies pages that the program has never used."""
    wake_share: Share = 0.17
    """A sleeping CPU sinks into deeper idle states, so waking takes this share of the sleep."""
    wake_cpu_share: Share = 0.7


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
    peer_rate: Time = 0
    """Of a copy between two GPUs that may reach each other's memory. 0 means that of the bus."""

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
            l1_rate=round(self.sms * LINE_BYTES / self.memory.pass_cycles * self.mhz / 1000),
            l2_rate=self.memory.l2_read_rate if self.memory.l2_size else 0,
            checked=self.checked,
        )
