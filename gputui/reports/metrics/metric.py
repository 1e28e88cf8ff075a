"""What a metric is, and what it may read."""

from collections.abc import Callable
from math import prod

from msgspec import Struct

from gputui.profile.analysis import Analysis, Bottleneck, Counters, Stall
from gputui.profile.constants import LINE_BYTES, SECTOR_BYTES, warps_in
from gputui.profile.profile import Gpu, Launch

Measure = Callable[["Subject"], float]
SHARED_PASS_BYTES = {1: 64, 3: 256}
"""The bytes in a pass, by generation: the first has 16 banks; Kepler's are 8 bytes wide. The others carry a line."""


class Subject(Struct, frozen=True):
    """One launch, with all that a metric may read."""

    launch: Launch
    analysis: Analysis
    gpu: Gpu

    @property
    def counts(self) -> Counters:
        return self.analysis.counters

    @property
    def threads(self) -> int:
        return prod(self.launch.grid) * prod(self.launch.block)

    @property
    def warps(self) -> int:
        return prod(self.launch.grid) * warps_in(prod(self.launch.block))

    @property
    def loaded_bytes(self) -> int:
        """Fermi's loads go through an L1 that fetches whole lines."""
        if self.gpu.compute_capability[0] == 2:
            return self.counts.global_load_transactions * LINE_BYTES
        return self.counts.global_load_sectors * SECTOR_BYTES

    @property
    def stored_bytes(self) -> int:
        return self.counts.global_store_sectors * SECTOR_BYTES

    @property
    def shared_capacity(self) -> int:
        passes = self.counts.shared_load_wavefronts + self.counts.shared_store_wavefronts
        return passes * SHARED_PASS_BYTES.get(self.gpu.compute_capability[0], LINE_BYTES)

    @property
    def busy_cycles(self) -> float:
        """Summed over the SMs."""
        return self.launch.ns * self.gpu.mhz / 1000 * self.gpu.sms * self.analysis.busy_sms

    @property
    def cycles(self) -> float:
        return self.launch.ns * self.gpu.mhz / 1000

    @property
    def dram_bytes(self) -> int:
        return self.counts.dram_read_bytes + self.counts.dram_write_bytes

    @property
    def load_hit_rate(self) -> float:
        """In the L1."""
        sectors = self.counts.global_load_sectors + self.counts.local_load_sectors
        return max(0, over(sectors - self.counts.l2_read_sectors, sectors))

    @property
    def l2_hit_rate(self) -> float:
        sectors = self.counts.l2_read_sectors + self.counts.l2_write_sectors
        return max(0, over(sectors - self.counts.dram_read_bytes / SECTOR_BYTES, sectors))

    @property
    def cycles_per_instruction(self) -> float:
        """Of one warp."""
        return 1 + sum(self.analysis.stalls.values())

    def conflicts(self, access: str) -> float:
        """The passes through the banks that a `load` or a `store` took beyond the fewest."""
        requests, passes, size = (
            getattr(self.counts, f"shared_{access}_{what}") for what in ("requests", "wavefronts", "bytes")
        )
        return float(max(0, passes - max(requests, size // LINE_BYTES)))

    def stalled(self, *reasons: Stall) -> float:
        """The share of a warp's cycles."""
        return sum(self.analysis.stalls.get(each, 0) for each in reasons) / self.cycles_per_instruction

    def used(self, *parts: Bottleneck) -> float:
        """The busiest's share of its peak."""
        return max(self.analysis.utilisation.get(part, 0) for part in parts)

    def per_second(self, amount: float) -> float:
        return over(amount * 1e9, self.launch.ns)


class Metric(Struct, frozen=True):
    name: str
    label: str
    help: str
    nsight: str
    """What Nsight Compute calls it. Events have no such name."""
    write: Callable[[float], str]
    measure: Callable[[Subject], float]
    unit: str = ""
    """Only Nsight Compute's have one."""


def over(part: float, whole: float) -> float:
    """With nothing to measure, nvprof prints zero."""
    return part / whole if whole else 0


def format_ratio(value: float) -> str:
    return f"{value:.6f}" if value < 1000 else f"{value:.4e}"


def format_count(value: float) -> str:
    return f"{value:.0f}" if value < 1e10 else f"{value:.4e}"


def by_name(*metrics: Metric) -> dict[str, Metric]:
    return {metric.name: metric for metric in metrics}
