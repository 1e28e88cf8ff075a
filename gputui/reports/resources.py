"""What each kernel takes from an SM, in the manner of `ptxas -v`, and how many of its blocks then fit."""

from math import prod

from msgspec import Struct

from gputui.files.text import printable
from gputui.profile.analysis import Occupancy
from gputui.profile.profile import Profile
from gputui.reports.labels import NO_KERNELS, origin
from gputui.reports.units import counted

ESTIMATED = "Registers and spills are estimates: only NVIDIA's compiler knows them."
NOT_MEASURED = "A measured profile does not hold local memory, spills or occupancy."


class Resources(Struct, frozen=True):
    """One kernel at one size of block. The last three are None for a measured launch."""

    signature: str
    threads: int
    registers: int
    static_shared: int
    dynamic_shared: int
    local_bytes: int | None
    spilled_bytes: int | None
    occupancy: Occupancy | None


def resources(profile: Profile) -> list[Resources]:
    """In order of first launch."""
    launches = {
        (each.signature, prod(each.block), each.registers, each.dynamic_shared): each for each in profile.launches
    }
    found = []
    for (signature, threads, registers, dynamic), launch in launches.items():
        seen = launch.analysis
        details = (seen.local_bytes, seen.spilled_bytes, seen.occupancy) if seen else (None, None, None)
        found.append(Resources(signature, threads, registers, launch.static_shared, dynamic, *details))
    return found


def resource_lines(profile: Profile) -> list[str]:
    builds: dict[tuple[str, int], list[Resources]] = {}
    for each in resources(profile):
        builds.setdefault((each.signature, each.registers), []).append(each)
    if not builds:
        return [NO_KERNELS]
    lines = [f"Resources ({origin(profile)}):"]
    for uses in builds.values():
        lines += ["", *_as_ptxas(uses[0], profile.gpu.compute_capability)]
        lines += [_fit(each, each.occupancy) for each in uses if each.occupancy]
    return [*lines, "", ESTIMATED if profile.source == "modelled" else NOT_MEASURED]


def _as_ptxas(kernel: Resources, capability: tuple[int, int]) -> list[str]:
    name, (major, minor) = printable(kernel.signature), capability
    lines = [f"ptxas info    : Compiling entry function '{name}' for 'sm_{major}{minor}'"]
    if kernel.local_bytes is not None and (spilled := kernel.spilled_bytes) is not None:
        frame = kernel.local_bytes + spilled
        lines.append(f"    {frame} bytes stack frame, {spilled} bytes spill stores, {spilled} bytes spill loads")
    shared = f", {kernel.static_shared} bytes smem" if kernel.static_shared else ""
    return [*lines, f"ptxas info    : Used {kernel.registers} registers{shared}"]


def _fit(kernel: Resources, occupancy: Occupancy) -> str:
    dynamic = f" and {kernel.dynamic_shared} bytes dynamic smem" if kernel.dynamic_shared else ""
    held = occupancy.warps_per_sm / occupancy.max_warps_per_sm
    caps = " and ".join(name for name, blocks in occupancy.caps.items() if blocks == occupancy.blocks_per_sm)
    return (
        f"    At {counted(kernel.threads, 'thread')}{dynamic}: {counted(occupancy.blocks_per_sm, 'block')} an SM, "
        f"{held:.0%} occupancy{f', capped by {caps}' if held < 1 else ''}"
    )
