"""How long threads take when they must have one word in turn."""

from typing import NamedTuple

from gputui.device.spec import Device
from gputui.profile.constants import WARP_SIZE


class Chain(NamedTuple):
    """The longest series of turns in a launch."""

    cycles: float
    """Its length, had no other thread been trying."""
    turns: float
    all_turns: float
    """Those at every word."""
    slice_share: float
    """The share of all atomics that go to the busiest slice of the L2."""
    queueings: float
    """How often each turn passes through the queue of those that are still trying."""


def chain_ns(device: Device, chain: Chain, blocks: int, threads_per_block: int) -> float:
    """Warps with no part in it end, and make room for further blocks."""
    limits, per_block = device.limits, min(chain.all_turns / blocks, threads_per_block)
    resident = device.sms * min(per_block * limits.blocks_per_sm, WARP_SIZE * limits.warps_per_sm)
    trying = min(resident, per_block * blocks)
    trying *= chain.slice_share * (1 - trying / max(1, 2 * chain.all_turns))  # The crowd thins towards the end.
    return chain.cycles * 1000 / device.mhz + chain.turns * chain.queueings * trying * device.memory.atomic_interval
