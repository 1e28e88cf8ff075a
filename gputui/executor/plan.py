"""The native structs for launching one kernel in one configuration. A repeated launch reuses them."""

import ctypes
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gputui.device.occupancy import occupancy
from gputui.device.spec import Device
from gputui.executor import abi
from gputui.executor.caches import L1_ACCESSES, L2_ACCESSES, Caches
from gputui.executor.kernel import Kernel, LaunchConfig
from gputui.executor.margins import shared_reach
from gputui.executor.services import SERVER, Services
from gputui.profile.constants import warps_in

THREADS_PER_BATCH = 32768
"""A worker takes about this many at a time: few enough to share the work evenly and to report progress."""
SAMPLED_THREADS, FEWEST_SAMPLED_BLOCKS = 1 << 16, 64
MEASURED_BLOCKS = 16384
"""With more blocks than this, their differences even out."""
ATOMIC_QUEUES = 2048


def _apart(words: int) -> NDArray[np.int64]:
    """Zeros that begin a cache line, and share none with another worker's."""
    zeros = np.zeros(words + 40, np.int64)
    return zeros[16 + -zeros.ctypes.data // 8 % 8 :][:words]


class Counts:
    """What one worker has counted, in one array so that it can be cleared, added and compared at once."""

    def __init__(self, kernel: Kernel, all_: NDArray[np.int64] | None = None) -> None:
        visits = len(kernel.widened.blocks) * abi.words(abi.Visits)
        traffic = len(kernel.sites) * abi.Space.SPACES * abi.words(abi.Traffic)
        self.all = _apart(visits + traffic) if all_ is None else all_
        self.visits = self.all[:visits].reshape(-1, abi.words(abi.Visits))
        self.traffic = self.all[visits:].reshape(-1, abi.Space.SPACES, abi.words(abi.Traffic))


class WorkerBuffers:
    """One worker's memory."""

    def __init__(self, kernel: Kernel, launch: Any, l1: Any, l2: Any) -> None:
        self.counts = Counts(kernel)
        self._patterns = _apart(len(kernel.sites) * abi.words(abi.AccessPatternCache))
        self.queues = np.zeros((2, ATOMIC_QUEUES * kernel.has_atomics), np.int64)
        self._shortcuts = _apart(len(kernel.sites) * abi.words(abi.Shortcut))
        self.deferred = np.zeros(abi.DEFERRED * abi.words(abi.Deferred) * bool(kernel.combinable_roots), np.int64)
        self._spare_masks = _apart(len(kernel.widened.blocks))
        fresh = abi.Worker(
            launch=ctypes.addressof(launch),
            visits=self.counts.visits.ctypes.data,
            traffic=self.counts.traffic.ctypes.data,
            patterns=self._patterns.ctypes.data,
            shortcuts=self._shortcuts.ctypes.data,
            queues=self.queues.ctypes.data,
            spare_masks=self._spare_masks.ctypes.data,
            l1=l1,
            l2=l2,
        )
        self._fresh = bytes(fresh)
        self.worker = abi.Worker.from_buffer(_apart(abi.words(abi.Worker)))

    def pattern(self, site: int) -> Any:
        return abi.AccessPatternCache.from_buffer(self._patterns, site * ctypes.sizeof(abi.AccessPatternCache))

    def clear(self) -> None:
        self.counts.all.fill(0)
        self._patterns.fill(0)
        self.queues.fill(0)
        ctypes.memmove(ctypes.addressof(self.worker), self._fresh, len(self._fresh))


class Plan:
    def __init__(
        self, kernel: Kernel, config: LaunchConfig, device: Device, caches: Caches, cores: int, sample: bool
    ) -> None:
        threads, layout = prod(config.block), kernel.layout
        self.kernel = kernel
        self.threads = threads
        self.shared_size = layout.dynamic_offset + config.dynamic_shared
        self.blocks = prod(config.grid)
        self.registers = kernel.registers_for(threads)
        self.occupancy = occupancy(device, threads, self.registers, kernel.static_shared + config.dynamic_shared)
        self.resident = self.occupancy.blocks_per_sm * device.sms
        enough = max(SAMPLED_THREADS // threads, FEWEST_SAMPLED_BLOCKS)
        self.running = enough if sample and self.blocks > 2 * enough and not kernel.syncs_grid else self.blocks

        self.services: Services | None = None
        """Those of the launch that is using this plan."""
        self._server = SERVER(self._serve)
        self._parameters = np.zeros(kernel.program.parameter_bytes, np.uint8)
        self._own_regions = layout.regions(config.dynamic_shared, self._parameters)
        self.cycles = np.zeros(len(kernel.widened.blocks), np.int64)
        self.lengths = np.zeros((self.running * (self.running <= MEASURED_BLOCKS), 2), np.int64)
        self._handovers = np.zeros((abi.HANDOVERS * bool(kernel.roles), abi.words(abi.Handover)), np.int64)
        self.examples = np.zeros((2, len(kernel.sites), abi.words(abi.Example)), np.int64)
        self.example_masks = np.zeros((2, len(kernel.widened.blocks)), np.int64)
        self.slot_clocks = np.zeros(self.resident if kernel.reads_clock else 0, np.int64)
        workers = 1 if kernel.runs_in_order else min(cores, self.running)
        waves = max(1, self.running // self.resident)
        self.launch = abi.Launch(
            natives=kernel.tiers.natives.ctypes.data,
            parameters=self._parameters.ctypes.data,
            own_regions=self._own_regions.ctypes.data,
            own_region_count=len(self._own_regions),
            sites=kernel.sites.ctypes.data,
            cycles=self.cycles.ctypes.data,
            lengths=self.lengths.ctypes.data,
            measured=len(self.lengths),
            queue_count=ATOMIC_QUEUES,
            slice_bytes=device.memory.l2_slice,
            handovers=self._handovers.ctypes.data,
            handover_cycles=round(device.latency.handover),
            generation=device.compute_capability[0] * 10 + device.compute_capability[1],
            sms=device.sms,
            sampled_below=caches.sampled_below,
            watched_waves=(waves // 3, 2 * waves // 3),
            example_turns=(self.running * 3 // 7, 0),  # The first block often lies at an edge, so it is the fallback.
            examples=self.examples.ctypes.data,
            example_masks=self.example_masks.ctypes.data,
            site_count=len(kernel.sites),
            basic_block_count=len(kernel.widened.blocks),
            grid=config.grid,
            block=config.block,
            frame_size=kernel.widened.frame.size,
            shared_size=self.shared_size,
            shared_margins=2 * shared_reach(device, self.shared_size) + 16,
            serve=ctypes.cast(self._server, ctypes.c_void_p).value,
            dynamic_shared=config.dynamic_shared,
            local_size=layout.local_size,
            blocks=self.running,
            batch=max(1, min(THREADS_PER_BATCH // threads, self.running // (256 * workers))),
            resident=self.resident,
            slot_clocks=self.slot_clocks.ctypes.data if kernel.reads_clock else 0,
        )
        # Each warp may note only its share of a trace, so the samples do not depend on which worker ran it.
        in_a_wave = min(self.running, self.resident) * warps_in(threads)
        watched = -(-min(self.running, self.resident) // device.sms) * warps_in(threads) * min(waves, 2)
        self.buffers = []
        for traces in map(caches.traces, range(workers)):
            l1 = abi.Trace(traces.l1.ctypes.data, 0, L1_ACCESSES, L1_ACCESSES // watched)
            l2 = abi.Trace(traces.l2.ctypes.data, 0, L2_ACCESSES, (L2_ACCESSES - 1) // in_a_wave)
            self.buffers.append(WorkerBuffers(kernel, self.launch, l1, l2))
        self.workers = [each.worker for each in self.buffers]

    def _serve(self, *arguments: Any) -> int:
        assert self.services
        return self.services.serve(*arguments)

    def polled_addresses(self) -> list[int]:
        """The regions that its waiting loops read last."""
        return [each.pattern(site).region.address for each in self.buffers for site in self.kernel.polling_sites]

    def touched_by(self, site: int) -> range:
        """The physical addresses, from the lowest to the highest."""
        patterns = [each.pattern(site) for each in self.buffers]
        return range(2**64 - 1 - max(each.lowest_inverted for each in patterns), max(each.highest for each in patterns))

    def counts(self) -> NDArray[np.int64]:
        return sum((each.counts.all for each in self.buffers[1:]), self.buffers[0].counts.all)

    def prepare(self, services: Services, regions: NDArray[np.uint64], first_cycle: int, checker: int) -> None:
        launch, parameters = self.launch, services.context.parameters
        self.services, self.first_cycle = services, first_cycle
        ctypes.memmove(launch.parameters, parameters, min(len(parameters), len(self._parameters)))
        self.regions = regions
        self.use_fastest_tier()
        launch.regions, launch.region_count = regions.ctypes.data, len(regions)
        launch.next_block = launch.blocks_done = launch.has_children = 0
        self.slot_clocks.fill(first_cycle)
        launch.last_turn = self.running
        for table in (self._handovers, self.examples, self.example_masks):
            table.fill(0)
        for each in self.buffers:
            each.clear()
            each.worker.checker = checker
            each.worker.deferred = each.deferred.ctypes.data if len(each.deferred) and len(self.buffers) > 1 else 0

    def keep_regions(self) -> None:
        """For a pause, in which the table may change."""
        self.regions = self.regions.copy()
        self.launch.regions = self.regions.ctypes.data

    def use_fastest_tier(self) -> None:
        """A sampled launch needs the range of every access, which a shortcut does not note."""
        self.launch.sweep = self.kernel.tiers.sweeps[-1 if self.running == self.blocks else 0]

    @property
    def queues(self) -> NDArray[np.int64]:
        return sum((each.queues for each in self.buffers[1:]), self.buffers[0].queues)
