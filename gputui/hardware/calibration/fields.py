"""The arithmetic from readings to a device file's fields. A field is named `table.key`, in the units of the spec."""

import math
from collections.abc import Callable
from itertools import pairwise
from statistics import median

from gputui.device.spec import Device
from gputui.hardware.calibration.readings import Readings, Unmeasured
from gputui.profile.constants import WARP_SIZE

Value = float | list[float]
Formula = Callable[[Readings, Device], Value]
"""Takes the readings and the base device."""

PROPERTIES = {
    "sms": "multiProcessorCount",
    "copy_engines": "asyncEngineCount",
    "limits.threads_per_block": "maxThreadsPerBlock",
    "limits.blocks_per_sm": "maxBlocksPerMultiProcessor",
    "limits.registers_per_sm": "regsPerMultiprocessor",
    "limits.shared_per_sm": "sharedMemPerMultiprocessor",
    "limits.shared_per_block": "sharedMemPerBlock",
    "limits.shared_per_block_opt_in": "sharedMemPerBlockOptin",
    "limits.shared_reserved": "reservedSharedMemPerBlock",
    "limits.constant": "totalConstMem",
    "memory.size": "totalGlobalMem",
    "memory.bus_bits": "memoryBusWidth",
    "memory.l2_size": "l2CacheSize",
}
LANES = (1, 2, 4, 8, 16, 32, 64, 128, 192, 256)
"""The widths that a pipe may have."""


def queried(readings: Readings) -> dict[str, Value]:
    fields: dict[str, Value] = {field: readings.whole(name) for field, name in PROPERTIES.items()}
    return fields | {
        "compute_capability": [readings.whole("major"), readings.whole("minor")],
        "copy_engines": max(1, readings.whole("asyncEngineCount")),
        "limits.block": [round(size) for _, size in readings.series("maxThreadsDim")],
        "limits.grid": [round(size) for _, size in readings.series("maxGridSize")],
        "limits.warps_per_sm": readings.whole("maxThreadsPerMultiProcessor") // WARP_SIZE,
        "memory.mhz": round(readings.first("memoryClockRate") / 1000),
        "memory.dram_rate": round(peak_dram_rate(readings)),
        "memory.ecc": bool(readings.first("ECCEnabled")),
    }


def peak_dram_rate(readings: Readings) -> float:
    """Both edges of the clock, which is given in kHz, move a bit on each line."""
    return 2 * readings.first("memoryClockRate") / 1e6 * readings.first("memoryBusWidth") / 8


def ghz(readings: Readings) -> float:
    return 1 / readings.slope("spin_ns")


def lanes(readings: Readings, probe: str) -> int:
    reached = 1 / (readings.slope(probe) * ghz(readings))
    return min(LANES, key=lambda width: abs(math.log(width / reached)))


def dram_efficiency(readings: Readings, _: Device) -> float:
    rate = 2 / (readings.slope("dram_read_ns") + readings.slope("dram_copy_ns"))
    return min(1, rate / peak_dram_rate(readings))


def l2_usable(readings: Readings, _: Device) -> float:
    """The working set at which rereading a byte costs halfway between the L2's time and DRAM's."""
    (_nothing, launch), *rereads = readings.series("reread_ns")
    costs = [(size, (ns - launch) / size) for size, ns in rereads]
    halfway = (median(cost for _size, cost in costs[:5]) + readings.slope("dram_read_ns")) / 2
    for (fits, cheap), (spills, dear) in reversed(list(pairwise(costs))):
        if cheap < halfway <= dear:
            size = fits + (spills - fits) * (halfway - cheap) / (dear - cheap)
            return min(1, size / readings.first("l2CacheSize"))
    raise Unmeasured("reread_ns")


def launch_floor(readings: Readings, base: Device) -> float:
    return readings.first("empty_kernel_ns") if "empty_kernel_ns" in readings.results else base.launch_floor


def submit_and_notice(readings: Readings, base: Device) -> tuple[float, float]:
    """Only their sum shows on the host's clock, so it is divided as the base device divides it."""
    both = readings.first("launch_and_sync_ns") - readings.first("launch_ns") - launch_floor(readings, base)
    submit = both * base.host.submit / (base.host.submit + base.host.notice)
    return submit, both - submit


def wake(readings: Readings, base: Device) -> list[float]:
    _, notice = submit_and_notice(readings, base)
    waits = zip(readings.series("blocking_wait_ns"), readings.series("spinning_wait_ns"), strict=True)
    short, long = (max(0, blocked - spun) + notice for (_, blocked), (_, spun) in waits)
    return [short, max(short, long)]


def allocate_rate(readings: Readings, _: Device) -> float:
    """The model charges a byte once when it is allocated, and half as much when it is freed."""
    both = zip(readings.series("allocate_ns"), readings.series("free_ns"), strict=True)
    totals = {size: allocating + freeing for (size, allocating), (_size, freeing) in both}
    return 1.5 / Readings(readings.name, {"total": totals}).slope("total")


def _first(probe: str) -> Formula:
    return lambda readings, _: readings.first(probe)


def _each(probe: str) -> Formula:
    return lambda readings, _: readings.each(probe)


def _slope(probe: str) -> Formula:
    return lambda readings, _: readings.slope(probe)


def _rate(probe: str) -> Formula:
    return lambda readings, _: 1 / readings.slope(probe)


def _intercept(probe: str) -> Formula:
    return lambda readings, _: readings.intercept(probe)


MEASURED: dict[str, Formula] = {
    "mhz": lambda readings, _: round(1000 * ghz(readings)),
    "launch_floor": _first("empty_kernel_ns"),
    "block_interval": _slope("blocks_ns"),
    "pipes.fp32": lambda readings, _: lanes(readings, "fp32_ns"),
    "pipes.fp64": lambda readings, _: lanes(readings, "fp64_ns"),
    "memory.dram_efficiency": dram_efficiency,
    "memory.l2_usable": l2_usable,
    "memory.l2_read_rate": _rate("l2_read_ns"),
    "memory.l2_write_rate": _rate("l2_write_ns"),
    "memory.atomic_interval": _slope("atomic_ns"),
    "memory.float_atomic_interval": _slope("float_atomic_ns"),
    "latency.arithmetic": _each("arithmetic_cycles"),
    "latency.shared": _each("shared_cycles"),
    "latency.constant_pass": _slope("constant_cycles"),
    "latency.l1": _each("l1_cycles"),
    "latency.l2": _each("l2_cycles"),
    "latency.dram": _each("dram_cycles"),
    "latency.bus": _each("bus_cycles"),
    "latency.barrier": _each("barrier_cycles"),
    "latency.grid_barrier": _each("grid_barrier_cycles"),
    "latency.block_start": lambda readings, base: readings.slope("waves_ns") * ghz(readings) - base.latency.warp_start,
    "stalls.page_fault": _intercept("migration_ns"),
    "stalls.migration_rate": _rate("migration_ns"),
    "stalls.first_printf": _intercept("printf_ns"),
    "stalls.printf": _slope("printf_ns"),
    "to_device.latency": _first("HtoD_ns"),
    "to_device.rate": _rate("to_device_pinned_ns"),
    "to_device.pageable_rate": _rate("to_device_pageable_ns"),
    "to_host.latency": _first("DtoH_ns"),
    "to_host.rate": _rate("to_host_pinned_ns"),
    "to_host.pageable_rate": _rate("to_host_pageable_ns"),
    "host.context": _first("context_ns"),
    "host.module_load": lambda readings, _: readings.first("first_launch_ns") - readings.first("launch_ns"),
    "host.call": _first("idle_sync_ns"),
    "host.launch": _first("launch_ns"),
    "host.copy": _first("copy_call_ns"),
    "host.event_record": _first("event_record_ns"),
    "host.allocate": _first("allocate_ns"),
    "host.free": _first("free_ns"),
    "host.allocate_rate": allocate_rate,
    "host.pin": _intercept("pin_ns"),
    "host.pin_rate": _rate("pin_ns"),
    "host.submit": lambda readings, base: submit_and_notice(readings, base)[0],
    "host.gap": _first("event_pair_ns"),
    "host.notice": lambda readings, base: submit_and_notice(readings, base)[1],
    "host.wake": wake,
}
