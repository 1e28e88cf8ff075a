"""How many blocks of a kernel fit on one SM at a time."""

from gputui.device.spec import Device
from gputui.profile.analysis import Occupancy
from gputui.profile.constants import WARP_SIZE, warps_in


def round_up(value: int, unit: int) -> int:
    return -(-value // unit) * unit


def occupancy(device: Device, threads: int, registers: int, shared: int) -> Occupancy:
    limits, warps = device.limits, warps_in(threads)
    caps = {
        "blocks": limits.blocks_per_sm,
        "warps": limits.warps_per_sm // warps,
        "registers": _blocks_by_registers(device, warps, registers),
    }
    if shared:
        caps["shared memory"] = limits.shared_per_sm // round_up(shared + limits.shared_reserved, limits.shared_unit)
    blocks = min(caps.values())
    return Occupancy(blocks, blocks * warps, limits.warps_per_sm, caps)


def _blocks_by_registers(device: Device, warps: int, registers: int) -> int:
    limits, per_warp = device.limits, registers * WARP_SIZE
    if device.compute_capability < (2, 0):  # The first generation hands registers to whole blocks.
        return limits.registers_per_sm // round_up(round_up(warps, limits.warp_unit) * per_warp, limits.register_unit)
    fitting = limits.registers_per_sm // round_up(per_warp, limits.register_unit)
    return (fitting - fitting % limits.warp_unit) // warps
