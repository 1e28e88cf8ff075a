"""Turns a launch's raw counts into counters and demands on the GPU, line by line."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gputui.device.demand import InstructionMix, Requests, instruction_demand, memory_demand, memory_latency
from gputui.device.spec import Device
from gputui.executor import abi
from gputui.executor.caches import Table
from gputui.executor.codegen.emitter import Site
from gputui.executor.costing.instruction_costs import COLD_INSTRUCTIONS, InstructionCosts, cost_of
from gputui.executor.costing.latency import TURNS_IN_FLIGHT, Schedule, only_streams_in
from gputui.executor.costing.narrowing import half_used
from gputui.executor.costing.redundancy import counters_of
from gputui.executor.kernel import Kernel
from gputui.executor.plan import Counts
from gputui.ir.code import Block, Instruction, Location, as_integer
from gputui.ir.matrices import Product
from gputui.ir.operations import DIVISIONS, Atomic, Modifier, Op
from gputui.profile.analysis import Bottleneck
from gputui.profile.constants import LINE_BYTES, SECTOR_BYTES, WARP_SIZE

INSTRUCTION_BYTES = 16
SKIPS_L1 = Modifier.VOLATILE | Modifier.PAST_L1
Amounts = defaultdict[str, float]
"""Keyed by the names of `Counters` and by `Bottleneck`s."""


@dataclass
class Totals:
    by_line: defaultdict[Location | None, Amounts]
    cycles: NDArray[np.float64]
    """A lone warp's time for each basic block, at the latencies that this launch met."""
    without_far: NDArray[np.float64]
    without_any: NDArray[np.float64]
    """The same if global and local memory, and then all memory, answered at once."""


class Tally:
    def __init__(self, kernel: Kernel, device: Device, registers: int) -> None:
        self._kernel = kernel
        self._device = device
        self._mixes: dict[Instruction, InstructionMix] = {}
        for function in kernel.program.functions():
            narrow = half_used(function, kernel.spaces) if kernel.is_optimised else set()
            costs = InstructionCosts(function, device, kernel.uniform, narrow, not kernel.is_optimised)
            self._mixes |= {each: costs.mix_of(each) for each in function.instructions()}
        self._mixes |= dict.fromkeys(kernel.free_operands, InstructionMix())
        cold = {each: COLD_INSTRUCTIONS[cost_of(each)] for each in self._mixes if cost_of(each) in COLD_INSTRUCTIONS}
        self.code_bytes = INSTRUCTION_BYTES * (
            sum(mix.instructions for mix in self._mixes.values()) + sum(cold.values())
        )
        for each in cold if self.code_bytes > device.memory.instruction_cache else ():  # Its jump misses that cache.
            mix = self._mixes[each]
            self._mixes[each] = mix._replace(depth=mix.depth + device.latency.l2 / device.latency.arithmetic)
        blocks = kernel.widened.blocks
        spaces = {each: space for each, space in kernel.spaces.items() if each not in kernel.free_operands}
        self._schedules = [
            Schedule(block, device, self._mixes, spaces, kernel.read_only_loads, kernel.is_optimised)
            for block in blocks
        ]
        streaming = [] if kernel.dialect.unrolls_at_run_time else filter(only_streams_in, blocks)
        self._overlapped = {each: TURNS_IN_FLIGHT for block in streaming for each in block.instructions}
        self._overlapped |= _copies_in_flight(kernel)
        """Loads, with how many of each are under way at once."""
        self._spills = [max(0, kernel.registers_in(block) - registers) for block in blocks]
        self._noted = counters_of(kernel)
        self._per_visit = [self._visit_costs(block) for block in blocks]
        self._used = {operand for each in kernel.program.instructions() for operand in each.operands}
        self._cycles = lru_cache(maxsize=4096)(self._block_cycles)

        guesses = {"global": device.latency.l2, "local": device.latency.l1}
        self.guessed_cycles = self._all_cycles(
            {each: guesses.get(spaces[each], device.latency.shared) for each in spaces}
        )
        """What warps add to their clocks before any latency is known."""

    def add_up(self, counts: Counts, l1: Table, l2: Table, warps_in_a_block: int) -> Totals:
        by_line: defaultdict[Location | None, Amounts] = defaultdict(lambda: defaultdict(float))
        latencies: dict[Instruction, float] = {}
        for site, requests in self._requests(counts, l1.tolist(), l2.tolist()):
            instruction = site.instruction
            has_own_cache = self._device.memory.read_only_size and instruction in self._kernel.read_only_loads
            if instruction.in_texture_unit or has_own_cache:
                requests.access = "fetch"
            if self._kernel.roles.get(instruction) in (abi.Role.LOCKS, abi.Role.UPDATES_BY_RETRY):
                requests.rival_warps = warps_in_a_block - 1
            is_setting = instruction.in_texture_unit and requests.space == "constant"
            if instruction not in self._kernel.free_operands and not is_setting:
                self._add_requests(by_line[instruction.location], requests)
                latencies[instruction] = max(latencies.get(instruction, 0), memory_latency(self._device, requests))
        near = {
            each: cycles
            for each, cycles in latencies.items()
            if self._kernel.spaces.get(each) in ("shared", "constant")
        }
        totals = Totals(by_line, *map(self._all_cycles, (latencies, near, {})))

        for number, (warps, lanes, splits) in enumerate(counts.visits.tolist()):
            if not warps:
                continue
            for location, (per_warp, per_lane) in self._per_visit[number].items():
                amounts = totals.by_line[location]
                for costs, count in ((per_warp, warps), (per_lane, lanes)):
                    for name, cost in costs.items():
                        amounts[name] += cost * count
            last = self._kernel.widened.blocks[number].instructions[-1]
            totals.by_line[last.location]["divergent_branches"] += splits
            self._add_spills(totals.by_line[last.location], self._spills[number] * warps)
            self._add_waiting(totals, number, warps * totals.cycles[number], latencies)
        return totals

    def _visit_costs(self, block: Block) -> dict[Location | None, tuple[Counter[str], Counter[str]]]:
        """For each of its lines: what a warp's visit costs, and what each active lane adds."""
        costs: defaultdict[Location | None, tuple[Counter[str], Counter[str]]] = defaultdict(
            lambda: (Counter(), Counter())
        )
        for each in block.instructions:
            mix, (per_warp, per_lane) = self._mixes[each], costs[each.location]
            per_warp.update(instruction_demand(self._device, mix) | {"warp_instructions": mix.instructions})
            per_warp.update({"depth": mix.depth, "branches": each.op is Op.BR and bool(each.operands)})
            per_warp.update({"integer_divisions": each.op in DIVISIONS and mix.special > 0})
            if isinstance(each.variant, Product):
                per_warp["flops_tensor"] += 2 * each.variant.multiply_adds
            if counter := each.op.spec.counter or self._noted.get(each):
                per_warp[counter] += 1
            if each.op.spec.uses_banks:
                per_warp.update({Bottleneck.L1: self._device.memory.pass_cycles, "memory_instructions": 1})
            per_lane.update({"thread_instructions": mix.instructions, "device_prints": each.op is Op.PRINT})
            flops = 2 if each.op is Op.FMA else 1
            if stem := {Op.FMA: "fused", Op.FMUL: "multiplies"}.get(each.op):
                per_lane.update({f"{stem}_single": mix.fp32, f"{stem}_double": mix.fp64})
            per_lane.update({"flops_single": flops * mix.fp32, "flops_double": flops * mix.fp64})
        return {location: (+per_warp, +per_lane) for location, (per_warp, per_lane) in costs.items()}

    def _requests(self, counts: Counts, l1: list[list[int]], l2: list[list[int]]) -> Iterator[tuple[Site, Requests]]:
        sites, memory = self._kernel.widened.sites, self._device.memory
        for number, space in zip(*counts.traffic[..., 0].nonzero(), strict=True):
            site = sites[number]
            count, lanes, sectors, lines, passes = counts.traffic[number, space].tolist()
            names = abi.Space(space).name.lower(), abi.Access(site.access).name.lower()
            requests = Requests(*names, count, lanes * site.width * site.parts, sectors, lines, passes)
            requests.retries = site.access == abi.Access.ATOMIC and self._lacks_shared_atomic(site.instruction)
            if sectors:
                _pass_through_l1(requests, abi.Misses(*l1[number]), bool(site.instruction.modifiers & SKIPS_L1))
            if space == abi.Space.GLOBAL:
                _pass_through_l2(requests, abi.Misses(*l2[number]) if memory.l2_size else None)
            if Modifier.BULK in site.instruction.modifiers:
                _in_whole_lines(requests)
            yield site, requests

    def _lacks_shared_atomic(self, atomic: Instruction) -> bool:
        native = atomic.results[0].type == "i32" or atomic.variant in (Atomic.CAS, Atomic.XCHG)
        return not native or self._device.compute_capability < (5, 0)

    def _add_requests(self, amounts: Amounts, requests: Requests) -> None:
        stem = f"{requests.space}_{requests.access}".replace("mapped", "global").replace("constant_load", "constant")
        transactions = requests.sectors if self._device.compute_capability >= (5, 0) else requests.lines
        counted = {
            f"{stem}_requests": requests.count,
            f"{stem}_sectors": requests.sectors,
            f"{stem}_transactions": transactions,
            f"{stem}_bytes": requests.bytes,
            f"{stem}_{'passes' if stem == 'constant' else 'wavefronts'}": requests.passes,
            "l2_read_sectors" if requests.access in ("load", "fetch") else "l2_write_sectors": requests.l2_sectors,
            "l1_sectors": requests.sectors,
            "l1_hit_sectors": requests.l1_hits,
            "memory_instructions": requests.count * (requests.space != "constant"),
            "texture_fetches": requests.count * (requests.access == "fetch"),
            "dram_read_bytes": requests.dram_read,
            "dram_write_bytes": requests.dram_written,
        }
        for name, amount in (*counted.items(), *memory_demand(self._device, requests).items()):
            amounts[name] += amount

    def _add_spills(self, amounts: Amounts, words: int) -> None:
        """Each word that does not fit is stored once and loaded once in every visit."""
        for access in ("load", "store") if words else ():
            size = words * WARP_SIZE * 4
            sectors = size // SECTOR_BYTES
            spilt = Requests(
                "local", access, words, size, sectors, words, words, l2_sectors=sectors * (access == "store")
            )
            self._add_requests(amounts, spilt)
            for name, amount in instruction_demand(self._device, InstructionMix(other=words)).items():
                amounts[name] += amount

    def _add_waiting(self, totals: Totals, number: int, cycles: float, latencies: Mapping[Instruction, float]) -> None:
        """Divides a block's time among its lines, by the latency of what each does."""
        parts: defaultdict[Location | None, float] = defaultdict(float)
        for location, (per_warp, _) in self._per_visit[number].items():
            parts[location] += per_warp["depth"] * self._device.latency.arithmetic + 1
        for access in self._schedules[number].accesses:
            parts[access.location] += latencies.get(access, 0)
        whole = sum(parts.values())
        for location, part in parts.items():
            totals.by_line[location][Bottleneck.LATENCY] += float(cycles * part / whole)

    def _all_cycles(self, latencies: Mapping[Instruction, float]) -> NDArray[np.float64]:
        def waited(access: Instruction) -> int:
            sharing = self._overlapped.get(access, 1)
            return 0 if self._used.isdisjoint(access.results) else round(latencies.get(access, 0) / sharing)

        keys = (tuple(map(waited, schedule.accesses)) for schedule in self._schedules)
        return np.array([self._cycles(number, key) for number, key in enumerate(keys)])

    def _block_cycles(self, number: int, latencies: tuple[int, ...]) -> float:
        schedule = self._schedules[number]
        spilling = self._device.latency.l1 + 2 * self._spills[number] if self._spills[number] else 0
        return max(1, schedule.cycles(dict(zip(schedule.accesses, latencies, strict=True))) + spilling)


def _copies_in_flight(kernel: Kernel) -> dict[Instruction, int]:
    """An asynchronous copy has as many turns in which to land as a wait leaves pending. A barrier's has two."""
    instructions = list(kernel.program.instructions())
    pending = (abs(as_integer(each.operands[0]) or 0) for each in instructions if each.op is Op.ASYNC_WAIT)
    return dict.fromkeys(
        (each for each in instructions if Modifier.ASYNC in each.modifiers), 1 + max(pending, default=0)
    )


def _in_whole_lines(requests: Requests) -> None:
    requests.count = requests.lines = requests.passes = -(-requests.bytes // LINE_BYTES)
    if requests.sectors:
        requests.sectors = requests.l2_sectors = -(-requests.bytes // SECTOR_BYTES)
        requests.l2_lines, requests.waits, requests.l1_hits = requests.lines, requests.lines, 0
        requests.dram_lines = min(requests.dram_lines, requests.lines)


def _pass_through_l1(requests: Requests, sample: "abi.Misses", bypasses: bool) -> None:
    """Stores and atomics always go on to the L2. So do loads that the sample never saw."""
    requests.waits, requests.l2_sectors, requests.l2_lines = requests.count, requests.sectors, requests.lines
    if sample.requests and not bypasses and requests.access != "atomic":
        requests.l1_hits = requests.sectors * sample.present_sectors / sample.sectors
    if requests.access == "load" and sample.requests and not bypasses:
        requests.waits *= sample.waits / sample.requests
        requests.l2_sectors *= min(1, sample.missed_sectors / sample.sectors)
        requests.l2_lines *= sample.missed_lines / sample.lines


def _pass_through_l2(requests: Requests, sample: "abi.Misses | None") -> None:
    """Data too small to show in the sample is taken to be in the L2. None says that there is no L2."""
    if sample is None:
        requests.dram_lines = requests.lines
        moved = requests.sectors * SECTOR_BYTES
        requests.dram_read = 0 if requests.access == "store" else moved
        requests.dram_written = 0 if requests.access == "load" else moved
    elif sample.lines:
        scale = requests.lines / sample.lines
        requests.dram_lines = sample.missed_lines * scale
        requests.dram_read, requests.dram_written = sample.fetched * scale, sample.written * scale
