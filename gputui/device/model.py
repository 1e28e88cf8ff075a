"""From what a launch asks of the GPU to how long it takes: the largest of a few named limits, plus a floor."""

import heapq
import random
from collections.abc import Sequence
from dataclasses import dataclass

from gputui.device.demand import WHOLE_GPU, Demand
from gputui.device.spec import Device
from gputui.profile.analysis import Bottleneck, Occupancy
from gputui.profile.bottlenecks import parts_of_time


@dataclass(frozen=True)
class Blocks:
    count: int
    occupancy: Occupancy
    total_length: float
    """The sum of their cycles, were each alone on its SM."""
    longest: float
    lengths: Sequence[float]
    """The same for each block, and then the work of each. Both are empty if the blocks are many or alike."""
    works: Sequence[float]


def limits(device: Device, demand: Demand, blocks: Blocks, extra_ns: Demand) -> dict[Bottleneck, int]:
    """The nanoseconds that each part alone would need."""
    per_cycle = 1000 / device.mhz
    busiest = _finish(blocks.works, device.sms, device.sms * blocks.occupancy.blocks_per_sm)
    share = busiest / sum(blocks.works) if busiest else -(-blocks.count // device.sms) / blocks.count
    ns = {part: amount if part in WHOLE_GPU else amount * share * per_cycle for part, amount in demand.items()}
    ns[Bottleneck.LATENCY] = latency_ns(device, blocks) + _waiting_for_siblings(device, blocks, ns)
    ns[Bottleneck.SCHEDULING] = blocks.count * device.block_interval
    return {part: round(time) for part, time in (ns | extra_ns).items() if time >= 0.5}


def duration(device: Device, times: dict[Bottleneck, int]) -> float:
    return device.launch_floor + sum(parts_of_time(times).values())


def _waiting_for_siblings(device: Device, blocks: Blocks, ns: Demand) -> float:
    """A block's warps start together, and want the same part of the SM at about the same time."""
    occupancy = blocks.occupancy
    busiest = max(time for part, time in ns.items() if part not in (*WHOLE_GPU, Bottleneck.LATENCY))
    sharing = min(occupancy.blocks_per_sm, -(-blocks.count // device.sms))
    return device.pipes.in_step * (1 - occupancy.blocks_per_sm / occupancy.warps_per_sm) * busiest / sharing


def latency_ns(device: Device, blocks: Blocks) -> float:
    return _latency(device, blocks) * 1000 / device.mhz


def _latency(device: Device, blocks: Blocks) -> float:
    """Each of the GPU's places for a block runs its blocks one after another."""
    occupancy = blocks.occupancy
    places = device.sms * occupancy.blocks_per_sm
    filling = device.latency.warp_start * occupancy.warps_per_sm / occupancy.blocks_per_sm
    start = device.latency.block_start + filling
    if blocks.lengths:
        return _finish([length + start for length in blocks.lengths], places, places) - start + filling
    waves = -(-blocks.count // places)
    return filling + max(blocks.longest, waves * blocks.total_length / blocks.count + (waves - 1) * start)


def _finish(loads: Sequence[float], takers: int, dealt: int) -> float:
    """The busiest taker's total, when the first `dealt` loads are dealt out and the rest go to whoever has least.

    The hardware gives each SM a block before any gets another, but in no plain order.
    """
    if len(loads) <= min(takers, dealt):
        return max(loads, default=0)
    totals, shuffle = [0.0] * takers, random.Random(0).shuffle
    for start in range(0, min(dealt, len(loads)), takers):
        shuffle(totals)
        for taker, load in enumerate(loads[start : start + takers]):
            totals[taker] += load
    heapq.heapify(totals)
    for load in loads[dealt:]:
        heapq.heapreplace(totals, totals[0] + load)
    return max(totals)
