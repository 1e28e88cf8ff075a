"""How busy each part of the GPU was, and what its warps waited for."""

from collections import Counter
from typing import NamedTuple

from gputui.device.demand import WHOLE_GPU
from gputui.device.spec import Device
from gputui.profile.analysis import Bottleneck, Stall
from gputui.profile.bottlenecks import PIPES, parts_of_time

MEMORY_PARTS = (Bottleneck.L1, Bottleneck.CONSTANT, Bottleneck.ATOMICS, *WHOLE_GPU)
FIXED_WAIT = 2.4
"""The cycles between a warp's instructions that its compiler has fixed, on average."""
LEAST_QUEUED = 0.15
"""The share of a queue for memory that shows as waiting to join it, where requests are coalesced."""


class WarpCycles(NamedTuple):
    """Summed over all warps, had each been alone on its SM."""

    on_far_memory: float
    on_near_memory: float
    on_arithmetic: float
    at_barriers: float


def utilisation(device: Device, amounts: Counter[str], ns: float) -> dict[Bottleneck, float]:
    cycles = ns * device.mhz / 1000 * device.sms
    of_peak = {
        Bottleneck.ISSUE: device.pipes.efficiency,
        Bottleneck.DRAM: device.memory.dram_efficiency,
        Bottleneck.L2: device.memory.l2_efficiency,
    }
    parts = (*PIPES, Bottleneck.L1, Bottleneck.CONSTANT, *WHOLE_GPU)
    shares = {part: amounts[part] * of_peak.get(part, 1) / (ns if part in WHOLE_GPU else cycles) for part in parts}
    shares[Bottleneck.LOAD_STORE] = amounts["memory_instructions"] * device.pipes.memory_cycles / cycles
    return {part: round(min(1, share), 4) for part, share in shares.items() if share}


def stalls(
    device: Device,
    amounts: Counter[str],
    alone: WarpCycles,
    resident_cycles: float,
    occupancy: float,
    limits: dict[Bottleneck, int],
) -> dict[Stall, float]:
    """What warps spend beyond their own chains of waits is owed to the busiest parts."""
    issued = max(1, amounts["warp_instructions"])
    branching = min(alone.on_arithmetic, amounts["branches"] * device.latency.branch / 3)
    slow_units = (
        amounts[Bottleneck.SPECIAL] / 2 * device.latency.conversion + amounts["shuffles"] * device.latency.shuffle
    )
    cycles: Counter[Stall] = Counter()
    cycles.update(
        {
            Stall.LONG_SCOREBOARD: alone.on_far_memory,
            Stall.SHORT_SCOREBOARD: alone.on_near_memory + slow_units / 2,
            Stall.WAIT: FIXED_WAIT * issued,
            Stall.BRANCH_RESOLVING: branching,
            Stall.BARRIER: alone.at_barriers + amounts["barriers"] * device.latency.barrier,
        }
    )
    queueing = max(0.0, resident_cycles - issued - cycles.total())
    if amounts["barriers"]:  # Warps leave a queue one by one, and the first wait for the last.
        cycles.update({Stall.BARRIER: queueing / 8})
        queueing *= 7 / 8
    parts = parts_of_time({part: ns for part, ns in limits.items() if part in (*PIPES, *MEMORY_PARTS)})
    for part, ns in parts.items():
        cycles.update(
            {
                stall: queueing * share * ns / sum(parts.values())
                for stall, share in _queue(part, amounts, occupancy).items()
            }
        )
    return {stall: round(spent / issued, 3) for stall, spent in cycles.items() if spent > 0}


def _queue(part: Bottleneck, amounts: Counter[str], occupancy: float) -> dict[Stall, float]:
    """How the waiting for one part shows."""
    if part in PIPES:
        busy = amounts[part if part is not Bottleneck.ISSUE else Bottleneck.INTEGER] / max(1, amounts[Bottleneck.ISSUE])
        throttled = min(0.25, 0.2 * busy)
        return {
            Stall.MIO_THROTTLE if part is Bottleneck.SPECIAL else Stall.MATH_PIPE_THROTTLE: throttled,
            Stall.NOT_SELECTED: 1 - throttled,
        }
    if part is Bottleneck.ATOMICS:
        return {Stall.LONG_SCOREBOARD: 1}
    throttled = (
        0.85 * min(1, occupancy / 0.5) ** 2
    )  # A few warps cannot fill the queue, and wait for its results instead.
    if part is Bottleneck.CONSTANT:
        return {Stall.SHORT_SCOREBOARD: 1 - throttled, Stall.MIO_THROTTLE: throttled}
    passes = sum(amounts[f"shared_{access}_wavefronts"] for access in ("load", "store", "atomic")) + amounts["shuffles"]
    in_shared = min(1, passes / max(1, amounts[Bottleneck.L1])) if part is Bottleneck.L1 else 0
    requests = sum(
        amounts[f"{space}_{access}_requests"] for space in ("global", "local") for access in ("load", "store", "atomic")
    )
    loads = amounts["global_load_requests"] + amounts["local_load_requests"] + amounts["texture_fetches"]
    joining = max(LEAST_QUEUED, 1 - 2 * loads / max(1, requests))
    return {
        Stall.MIO_THROTTLE: in_shared * throttled,
        Stall.SHORT_SCOREBOARD: in_shared * (1 - throttled),
        Stall.LG_THROTTLE: (1 - in_shared) * joining,
        Stall.LONG_SCOREBOARD: (1 - in_shared) * (1 - joining),
    }
