"""Says what a finished launch did, and how long the device would have taken."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from gputui.device import model
from gputui.device.contention import Chain, chain_ns
from gputui.device.demand import Demand
from gputui.device.spec import Device
from gputui.executor import abi
from gputui.executor.caches import Caches, Table
from gputui.executor.costing import warp_states
from gputui.executor.costing.examples import lanes_by_line, requests_by_line
from gputui.executor.costing.extrapolation import extrapolated_l2
from gputui.executor.costing.tally import Amounts, Tally, Totals
from gputui.executor.kernel import place_of
from gputui.executor.plan import Counts, Plan
from gputui.profile.analysis import Analysis, Bottleneck, Counters, Line
from gputui.profile.bottlenecks import SERIAL, parts_of_time
from gputui.profile.constants import warps_in

COUNTERS = frozenset(Counters.__struct_fields__)
UNEVEN = 1.1
"""Blocks are placed one by one only if the longest is this much above the mean."""


class Observed(NamedTuple):
    """All that the time depends on. Loops of launches tend to repeat it."""

    counts: bytes
    l1: bytes
    l2: bytes
    lengths: bytes
    block_cycles: int
    warp_cycles: int
    idle_cycles: int
    longest_block: int
    atomic_ns: float
    chain: Chain | None
    migration_ns: float


@dataclass(eq=False)
class Footage:
    """What is needed to time a launch again, against an L2 that may hold something else."""

    observed: Observed
    replay_l2: Callable[[], Table]
    steady_ways: Table | None = None
    """What the L2 held both before and after the last replay."""


class TimeEstimate(NamedTuple):
    ns: float
    analysis: Analysis
    paced_cycles: Any
    """For each basic block, the cycles at which the warps' own clocks would add up to `ns`."""


class TimeEstimator:
    def __init__(self, device: Device, caches: Caches) -> None:
        self._device = device
        self._caches = caches
        self.tally = cache(lambda kernel, registers: Tally(kernel, device, registers))
        self._l1 = lru_cache(maxsize=256)(self._replay_l1)
        self._verdict = lru_cache(maxsize=256)(self._judge)

    def estimate(self, plan: Plan, footage: Footage) -> TimeEstimate:
        return self._verdict(plan, footage.observed, plan.cycles.tobytes())

    def replay(self, footage: Footage) -> None:
        """For a launch that has not been run again."""
        ways = self._caches.l2.ways
        if footage.steady_ways is None or not np.array_equal(ways, footage.steady_ways):
            before = ways.copy()
            footage.observed = footage.observed._replace(l2=footage.replay_l2().tobytes(), migration_ns=0)
            footage.steady_ways = before if np.array_equal(ways, before) else None

    def observe(self, plan: Plan, migration_ns: float) -> Footage:
        workers, counts = plan.workers, plan.counts().tobytes()
        replay_l2 = self._l2_replayer(plan, counts)
        memory = self._device.memory
        slices, floats = plan.queues.max(axis=1).tolist() if plan.queues.size else (0, 0)
        observed = Observed(
            counts,
            self._l1(plan, counts),
            replay_l2().tobytes(),
            plan.lengths.tobytes(),
            sum(each.block_cycles for each in workers),
            sum(each.warp_cycles for each in workers),
            sum(each.idle_cycles for each in workers),
            max(each.longest_block for each in workers),
            max(slices * memory.atomic_interval, floats * memory.float_atomic_interval),
            self._chain(plan),
            migration_ns,
        )
        return Footage(observed, replay_l2)

    def _replay_l1(self, plan: Plan, counts: bytes) -> bytes:
        """A launch that repeats its counts is taken to repeat its hits."""
        blocks = min(plan.occupancy.blocks_per_sm, -(-plan.blocks // self._device.sms))
        kernel = plan.kernel
        read_only = [
            number
            for number, (access, *_) in enumerate(kernel.widened.sites)
            if access in kernel.read_only_loads or access.in_texture_unit
        ]
        return self._caches.l1_misses(kernel.sites, plan.workers, blocks * plan.shared_size, read_only).tobytes()

    def _l2_replayer(self, plan: Plan, counts: bytes) -> Callable[[], Table]:
        if plan.running < plan.blocks:
            return partial(extrapolated_l2, plan, _whole_launch(plan, counts), self._caches)
        return partial(self._caches.l2.replay, plan.kernel.sites, self._caches.l2_accesses(plan.workers))

    def _chain(self, plan: Plan) -> Chain | None:
        worker, kernel, scale = plan.workers[0], plan.kernel, plan.blocks / plan.running
        if not worker.longest_chain:
            return None
        is_lock = abi.Role.LOCKS in kernel.roles.values()
        queueings = 1 + kernel.has_fence / 2 if is_lock else self._device.memory.retry_queueing
        turns = worker.chain_turns * scale
        if abi.Role.KEEPS_EXTREME in kernel.roles.values():  # On a GPU a late, large value often overtakes the rest.
            queueings = 1.5 / max(1, turns) ** 0.25
        share = float(plan.queues[0].max() / max(1, plan.queues[0].sum())) if plan.queues.size else 0
        return Chain(worker.longest_chain * scale, turns, worker.all_turns * scale, share, queueings)

    def _judge(self, plan: Plan, observed: Observed, used_cycles: bytes) -> TimeEstimate:
        device, kernel, scale = self._device, plan.kernel, plan.blocks / plan.running
        counts = _whole_launch(plan, observed.counts)
        l1, l2 = (
            np.frombuffer(each, np.uint64).reshape(-1, abi.words(abi.Misses)) for each in (observed.l1, observed.l2)
        )
        totals = self.tally(kernel, plan.registers).add_up(counts, l1, l2, warps_in(plan.threads))
        whole: Counter[str] = Counter()
        for amounts in totals.by_line.values():
            whole.update(amounts)

        # The warps' clocks ran on guessed latencies, so the blocks' lengths are corrected in proportion.
        visits, idle = counts.visits[:, 0], observed.idle_cycles * scale
        guessed = float(visits @ np.frombuffer(used_cycles, np.int64))
        correction = float(visits @ totals.cycles + idle) / max(1, guessed + idle)
        blocks = _blocks(plan, observed, correction)
        prints = whole["device_prints"]
        in_turn = chain_ns(device, observed.chain, plan.blocks, plan.threads) if observed.chain else 0
        stalls = {
            Bottleneck.ATOMICS: max(observed.atomic_ns * scale, in_turn),
            Bottleneck.MIGRATION: observed.migration_ns,
            Bottleneck.PRINTF: device.stalls.first_printf * bool(prints) + device.stalls.printf * prints,
        }
        limits = model.limits(device, {part: whole[part] for part in Bottleneck}, blocks, stalls)
        ns = model.duration(device, limits)

        waves = -(-plan.blocks // plan.resident)
        busy_sms = min(1, plan.blocks / device.sms)
        places = min(plan.occupancy.blocks_per_sm, plan.blocks / device.sms / busy_sms / waves)
        warps = places * observed.warp_cycles / max(1, observed.block_cycles)
        own, without_far, without_any = (
            float(visits @ each) for each in (totals.cycles, totals.without_far, totals.without_any)
        )
        at_barriers = max(0, observed.warp_cycles * scale * correction - own - idle)
        alone = warp_states.WarpCycles(own - without_far, without_far - without_any, without_any, at_barriers)
        running_ns = ns - device.launch_floor - sum(stalls[part] for part in SERIAL)
        resident_cycles = warps * busy_sms * device.sms * running_ns * device.mhz / 1000
        analysis = Analysis(
            counters=_counters(whole),
            limits=limits,
            occupancy=plan.occupancy,
            achieved_occupancy=round(warps / plan.occupancy.max_warps_per_sm, 4),
            busy_sms=round(busy_sms * (1 - device.launch_floor / ns / 2), 4),
            local_bytes=kernel.local_bytes,
            device_functions=kernel.device_functions,
            spilled_bytes=4 * max(0, kernel.wanted_registers - plan.registers),
            lines=_lines(plan, totals, whole, parts_of_time(limits)),
            utilisation=warp_states.utilisation(device, whole, ns),
            stalls=warp_states.stalls(
                device, whole, alone, resident_cycles, warps / plan.occupancy.max_warps_per_sm, limits
            ),
        )
        pace = max(1, running_ns / max(1, model.latency_ns(device, blocks))) if kernel.reads_clock else 1
        return TimeEstimate(ns, analysis, np.ceil(totals.cycles * pace))


def _whole_launch(plan: Plan, counts: bytes) -> Counts:
    counted = np.frombuffer(counts, np.int64)
    is_whole = plan.running == plan.blocks
    return Counts(
        plan.kernel, counted if is_whole else np.rint(counted * (plan.blocks / plan.running)).astype(np.int64)
    )


def _blocks(plan: Plan, observed: Observed, correction: float) -> model.Blocks:
    lengths, works = np.frombuffer(observed.lengths, np.int64).reshape(-1, 2).T
    uneven = len(works) == plan.blocks and works.max() > UNEVEN * works.mean()
    return model.Blocks(
        plan.blocks,
        plan.occupancy,
        observed.block_cycles * correction * plan.blocks / plan.running,
        observed.longest_block * correction,
        (lengths * correction).tolist() if uneven else (),
        works.tolist() if uneven else (),
    )


CAUSES = {
    Bottleneck.ATOMICS: "global_atomic_sectors",
    Bottleneck.PRINTF: "device_prints",
    Bottleneck.MIGRATION: Bottleneck.L1,
}
"""What tells the lines behind a limit that is worked out for the launch as a whole."""


def _lines(plan: Plan, totals: Totals, whole: Counter[str], parts: Demand) -> tuple[Line, ...]:
    causes = {part: cause for part in parts if whole[cause := CAUSES.get(part, part)]}
    explained = sum(parts[part] for part in causes) or 1
    lines, lanes, requests = [], lanes_by_line(plan), requests_by_line(plan)
    for location, amounts in totals.by_line.items():
        if place := place_of(location):
            owed = {part: parts[part] * amounts[cause] / whole[cause] for part, cause in causes.items()}
            limit = max(owed, key=owed.__getitem__, default=Bottleneck.ISSUE)
            share, examples = round(sum(owed.values()) / explained, 4), requests.get(location, ())
            lines.append(Line(place, share, limit, _counters(amounts), lanes.get(location, 0), examples))
    return tuple(sorted(lines, key=lambda line: line.place))


def _counters(amounts: Amounts | Counter[str]) -> Counters:
    return Counters(**{name: round(amounts[name]) for name in COUNTERS.intersection(amounts)})
