"""The figures that a budget can hold a program to. None of them depends on this computer or its load."""

from collections.abc import Callable, Iterator
from math import prod
from typing import NamedTuple

from gputui.profile.analysis import Analysis, Counters
from gputui.profile.constants import WARP_SIZE
from gputui.profile.profile import Activity, Profile


class Measure(NamedTuple):
    words: str
    of: Callable[[Profile], float]


def _analyses(profile: Profile) -> Iterator[Analysis]:
    return (launch.analysis for launch in profile.launches if launch.analysis)


def _total(counter: str) -> Callable[[Profile], float]:
    return lambda profile: sum(getattr(each.counters, counter) for each in _analyses(profile))


def _ratio(part: str, whole: str, scale: float = 1) -> Callable[[Profile], float]:
    return lambda profile: _total(part)(profile) / (scale * _total(whole)(profile) or 1)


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


MEASURES = {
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
    **{name: Measure(name.replace("_", " "), _total(name)) for name in Counters.__struct_fields__},
}
