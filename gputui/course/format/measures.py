"""The figures that a budget can hold a program to. None of them depends on this computer or its load."""

from collections.abc import Callable, Iterator
from math import prod
from typing import Literal, NamedTuple

from gputui.profile.analysis import Analysis, Counters
from gputui.profile.constants import SECTOR_BYTES, WARP_SIZE
from gputui.profile.profile import Activity, Profile

Timed = Literal["work", "span"]
ELAPSED_TIME_CALLS = ("cudaEventElapsedTime", "cuEventElapsedTime")


class Measure(NamedTuple):
    words: str
    of: Callable[[Profile], float]


def _analyses(profile: Profile) -> Iterator[Analysis]:
    return (launch.analysis for launch in profile.launches if launch.analysis)


def _total(counter: str) -> Callable[[Profile], float]:
    return lambda profile: sum(getattr(each.counters, counter) for each in _analyses(profile))


def _ratio(part: str, whole: str, scale: float = 1) -> Callable[[Profile], float]:
    return lambda profile: _total(part)(profile) / (scale * _total(whole)(profile) or 1)


def _efficiency(kind: str) -> Callable[[Profile], float]:
    """Lanes that read one address all use its bytes, so this is held to 1."""
    share = _ratio(f"global_{kind}_bytes", f"global_{kind}_sectors", SECTOR_BYTES)
    return lambda profile: min(1, share(profile))


def _occupancy(profile: Profile) -> float:
    shares = (each.occupancy.warps_per_sm / each.occupancy.max_warps_per_sm for each in _analyses(profile))
    return min(shares, default=0)


def _transfers(profile: Profile, pageable_only: bool = False) -> list[int]:
    crossing = (copy for copy in profile.copies if copy.direction in ("HtoD", "DtoH"))
    return [copy.bytes for copy in crossing if not (pageable_only and copy.pinned)]


def _device_us(profile: Profile) -> float:
    activities: list[Activity] = [*profile.launches, *profile.copies]
    end = max((each.start + each.ns for each in activities), default=0)
    return (end - min((each.start for each in activities), default=0)) / 1000


def _work_us(profile: Profile) -> float:
    activities: list[Activity] = [*profile.launches, *profile.copies]
    return (sum(each.ns for each in activities) + profile.migrations.prefetch_ns) / 1000


TIME_MULTIPLE = "time_multiple"
"""The one measure that needs more than a profile: a lesson's time, over that of its solution."""
TIMES: dict[Timed, Callable[[Profile], float]] = {"work": _work_us, "span": _device_us}
MEASURES = {
    "load_efficiency": Measure("share of the loaded bytes that is used", _efficiency("load")),
    "store_efficiency": Measure("share of the stored bytes that is used", _efficiency("store")),
    "device_functions": Measure(
        "device functions", lambda profile: max((each.device_functions for each in _analyses(profile)), default=0)
    ),
    "device_launches": Measure("launches by kernels", lambda profile: len(profile.device_launches)),
    "launch_calls": Measure("calls that launch", lambda profile: len({each.correlation for each in profile.launches})),
    "library_launches": Measure(
        "launches by libraries", lambda profile: sum(bool(each.library) for each in profile.launches)
    ),
    "dynamic_shared": Measure(
        "bytes of dynamic shared memory",
        lambda profile: max((each.dynamic_shared for each in profile.launches), default=0),
    ),
    "page_faults": Measure("groups of page faults on the GPU", lambda profile: profile.migrations.fault_groups),
    "bytes_migrated": Measure("managed bytes moved to the GPU", lambda profile: profile.migrations.to_device.bytes),
    "sectors_per_load": Measure("sectors per load", _ratio("global_load_sectors", "global_load_requests")),
    "sectors_per_store": Measure("sectors per store", _ratio("global_store_sectors", "global_store_requests")),
    "passes_per_shared_load": Measure(
        "passes per shared load", _ratio("shared_load_wavefronts", "shared_load_requests")
    ),
    "passes_per_shared_store": Measure(
        "passes per shared store", _ratio("shared_store_wavefronts", "shared_store_requests")
    ),
    "passes_per_constant_load": Measure("passes per constant load", _ratio("constant_passes", "constant_requests")),
    "lane_efficiency": Measure("lane efficiency", _ratio("thread_instructions", "warp_instructions", WARP_SIZE)),
    "occupancy": Measure("occupancy", _occupancy),
    "blocks": Measure("blocks", lambda profile: min((prod(each.grid) for each in profile.launches), default=0)),
    "threads": Measure(
        "threads in the grid",
        lambda profile: min((prod(each.grid + each.block) for each in profile.launches), default=0),
    ),
    "threads_per_block": Measure(
        "threads per block", lambda profile: min((prod(each.block) for each in profile.launches), default=0)
    ),
    "launches": Measure("launches", lambda profile: len(profile.launches)),
    "copies": Measure("copies between host and device", lambda profile: len(_transfers(profile))),
    "bytes_copied": Measure("bytes copied", lambda profile: sum(_transfers(profile))),
    "pageable_bytes": Measure("pageable bytes copied", lambda profile: sum(_transfers(profile, pageable_only=True))),
    "kernel_us": Measure(
        "modelled kernel time in us", lambda profile: sum(each.ns for each in profile.launches) / 1000
    ),
    "device_us": Measure("modelled device time in us", _device_us),
    "clock_reads": Measure("readings of a host clock", lambda profile: len(profile.clock_reads)),
    "event_timings": Measure(
        "times read from events", lambda profile: sum(each.name in ELAPSED_TIME_CALLS for each in profile.calls)
    ),
    **{name: Measure(name.replace("_", " "), _total(name)) for name in Counters.__struct_fields__},
}
