"""What single instructions ask of the GPU's parts. Amounts are cycles of one SM, unless the part is in `WHOLE_GPU`."""

from dataclasses import dataclass
from typing import NamedTuple

from gputui.device.spec import Device
from gputui.profile.analysis import Bottleneck
from gputui.profile.constants import LINE_BYTES, SECTOR_BYTES, WARP_SIZE

Demand = dict[Bottleneck, float]
WHOLE_GPU = (Bottleneck.L2, Bottleneck.DRAM, Bottleneck.BUS)
"""All SMs share these, so their amounts are nanoseconds."""


class InstructionMix(NamedTuple):
    """Machine instructions, by the pipe that runs them."""

    fp32: float = 0
    fp64: float = 0
    integer: float = 0
    special: float = 0
    other: float = 0
    depth: float = 0
    """The time from the operands to the result, in the latencies of one addition."""
    multiplies: float = 0
    """The integer multiplies among `other`. A widening one counts twice."""
    tensor: float = 0
    """The multiply-adds that it asks of the tensor cores, as if of 16-bit floats."""

    @property
    def instructions(self) -> float:
        return self.fp32 + self.fp64 + self.integer + self.special + self.other


@dataclass(slots=True)
class Requests:
    """All that one instruction did in one kind of memory."""

    space: str
    access: str
    count: float
    bytes: float
    sectors: float
    lines: float
    passes: float
    retries: bool = False
    rival_warps: int = 0
    """Warps run one after another here. On a GPU these many others fail and retry beside each."""
    waits: float = 0
    """How many of the requests waited for the L2."""
    l1_hits: float = 0
    l2_sectors: float = 0
    l2_lines: float = 0
    dram_lines: float = 0
    dram_read: float = 0
    dram_written: float = 0


def instruction_demand(device: Device, weight: InstructionMix) -> Demand:
    pipes = device.pipes
    return {
        Bottleneck.ISSUE: weight.instructions * WARP_SIZE / (pipes.issue * pipes.efficiency),
        Bottleneck.FP32: WARP_SIZE
        * (weight.fp32 / pipes.fp32 + weight.multiplies / (pipes.multiply or pipes.fp32 / 2)),
        Bottleneck.FP64: weight.fp64 * WARP_SIZE / pipes.fp64,
        Bottleneck.INTEGER: weight.integer * WARP_SIZE / pipes.integer,
        Bottleneck.SPECIAL: weight.special * WARP_SIZE / pipes.special,
        Bottleneck.TENSOR: weight.tensor / pipes.tensor,
    }


def issue_cycles(device: Device, weight: InstructionMix) -> float:
    """For a warp that has its scheduler to itself."""
    return max(instruction_demand(device, weight).values()) * device.pipes.schedulers


def memory_demand(device: Device, requests: Requests) -> Demand:
    demand = _memory_demand(device, requests)
    if (
        device.compute_capability < (5, 0) and requests.access != "fetch"
    ):  # Before Maxwell, each further pass issues the instruction again.
        lanes = WARP_SIZE // 2 if device.compute_capability < (2, 0) else WARP_SIZE
        demand[Bottleneck.ISSUE] = max(0, requests.passes * lanes - requests.count * WARP_SIZE) / device.pipes.issue
    return demand


def _memory_demand(device: Device, requests: Requests) -> Demand:
    memory = device.memory
    if requests.space == "constant":
        return {Bottleneck.CONSTANT: requests.passes * memory.constant_cycles}
    if requests.space == "shared":
        return {Bottleneck.L1: _shared_passes(device, requests) * memory.pass_cycles}
    if requests.access in ("load", "fetch"):
        port = max(requests.l2_lines, memory.texture_cycles * requests.count * (requests.access == "fetch"))
        slots = max(requests.l2_sectors, memory.l2_least_read / SECTOR_BYTES * requests.l2_lines)
        rate = memory.l2_read_rate
    else:
        port = slots = _write_slots(requests)
        rate = memory.l2_write_rate
    has_banks = requests.access != "fetch" or memory.l1_size
    demand = {Bottleneck.L1: max(requests.passes * memory.pass_cycles if has_banks else 0, port)}
    if requests.space == "mapped":
        link = device.to_device if requests.access == "load" else device.to_host
        return demand | {Bottleneck.BUS: slots * SECTOR_BYTES / link.rate}
    dram = (requests.dram_read + requests.dram_written) / (memory.dram_rate * memory.dram_efficiency)
    return demand | {Bottleneck.L2: slots * SECTOR_BYTES / rate if memory.l2_size else 0, Bottleneck.DRAM: dram}


def memory_latency(device: Device, requests: Requests) -> float:
    """The mean cycles from a request to its answer."""
    latency, passes = device.latency, requests.passes / requests.count
    if requests.space == "constant":
        return latency.shared + (passes - 1) * latency.constant_pass
    if requests.space == "shared":
        rounds = _shared_passes(device, requests) / requests.passes if requests.retries else 1
        return latency.shared * rounds + 2 * (passes - 1) * device.memory.pass_cycles
    beyond_l1, beyond_l2 = requests.waits / requests.count, min(requests.dram_lines, requests.waits) / requests.count
    far = latency.bus if requests.space == "mapped" else latency.l2
    queued = 2 * (max(passes, requests.l2_lines / requests.count) - 1) * device.memory.pass_cycles
    return latency.l1 + queued + beyond_l1 * (far - latency.l1) + beyond_l2 * (latency.dram - latency.l2)


def _shared_passes(device: Device, requests: Requests) -> float:
    memory, conflict = device.memory, requests.passes / requests.count
    if requests.retries:
        return float(requests.count * memory.shared_retry_passes * conflict**memory.shared_retry_growth)
    return requests.passes * (1 + 2 * requests.rival_warps * (1 - 1 / conflict))


def _write_slots(requests: Requests) -> float:
    """A line that is not written whole needs a slot for saying which of its bytes are meant."""
    has_holes = requests.bytes < 0.75 * requests.sectors * SECTOR_BYTES
    whole_lines = 0 if has_holes else requests.sectors * SECTOR_BYTES / LINE_BYTES
    return requests.sectors + max(0, requests.lines - whole_lines)
