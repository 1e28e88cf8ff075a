"""How long one warp takes over a basic block, with no other warp to wait for."""

from collections.abc import Mapping

from gputui.device.demand import InstructionMix, issue_cycles
from gputui.device.spec import Device
from gputui.ir.code import Block, Instruction, Value
from gputui.ir.operations import TERMINATORS, Op

LOADS_IN_FLIGHT = 16
"""About as many as the compiler finds registers for."""
BRANCHING_DEPTH = 12
"""A division or a longer function has branches inside, so the warp does nothing else meanwhile."""
TURNS_IN_FLIGHT = 2
"""Numba's short loops are unrolled by four, but a chain of tests on the counter spaces their loads out."""


class Schedule:
    """A block's instructions as a compiler would order them: each as early as its operands and earlier stores allow."""

    def __init__(
        self,
        block: Block,
        device: Device,
        mixes: Mapping[Instruction, InstructionMix],
        spaces: Mapping[Instruction, str],
        unaliased: set[Instruction],
        is_optimised: bool,
    ) -> None:
        self._instructions = [each for each in block.instructions if each.op is not Op.PHI]
        self._latencies = [_latency(each, mixes[each], device) for each in self._instructions]
        self._issue = [
            max(issue_cycles(device, mixes[each]), latency * (mixes[each].depth >= BRANCHING_DEPTH))
            for each, latency in zip(self._instructions, self._latencies, strict=True)
        ]
        self._is_optimised = is_optimised
        self.accesses = [each for each in self._instructions if each in spaces and each.results]
        self._needs: list[list[int]] = []
        """The instructions whose results each one waits for."""
        self._follows: list[list[int]] = []
        """Those that must merely have been issued."""

        made: dict[Value, int] = {}
        last_write: dict[str, int] = {}
        loads: dict[str, list[int]] = {}
        barrier: list[int] = []
        for number, each in enumerate(self._instructions):
            needs = [made[operand] for operand in each.operands if operand in made]
            follows, space = [], spaces.get(each)
            if space:
                needs += barrier
                if len(loads.setdefault(space, [])) >= LOADS_IN_FLIGHT:
                    needs.append(loads[space][-LOADS_IN_FLIGHT])
                follows = [last_write[space]] if space in last_write and each not in unaliased else []
                if each.op is Op.LOAD:
                    loads[space].append(number)
                else:
                    last_write[space] = number
            elif each.has_effect and not each.results and each.op not in TERMINATORS:
                follows, barrier = list(last_write.values()), [number]
            self._needs.append(needs)
            self._follows.append(follows)
            made |= dict.fromkeys(each.results, number)

    def cycles(self, access_latencies: Mapping[Instruction, float]) -> float:
        latencies = [
            access_latencies.get(each, own) for each, own in zip(self._instructions, self._latencies, strict=True)
        ]
        if not self._is_optimised:  # A debug build waits for each instruction before it starts the next.
            return sum(latencies)
        earliest: list[float] = []
        for needs, follows in zip(self._needs, self._follows, strict=True):
            earliest.append(max([0, *(earliest[n] + latencies[n] for n in needs), *(earliest[n] for n in follows)]))

        *body, last = range(len(latencies))
        ready, now = [0.0] * len(latencies), 0.0
        for number in [*sorted(body, key=earliest.__getitem__), last]:
            now = max([now, *(ready[n] for n in self._needs[number])])
            ready[number] = now + latencies[number]
            now += self._issue[number]
        return max(now, *ready)


def only_streams_in(block: Block) -> bool:
    """Whether the block is a whole loop that writes nothing, and in which no load decides an address or the end."""
    if block.label not in block.successors or any(each.has_effect for each in block.instructions[:-1]):
        return False
    loaded: set[Value] = set()
    for each in block.instructions * 2:  # The second pass follows values into the next turn.
        if (depends := not loaded.isdisjoint(each.operands)) and each.op in (Op.LOAD, Op.BR):
            return False
        if depends or each.op is Op.LOAD:
            loaded.update(each.results)
    return True


def _latency(instruction: Instruction, mix: InstructionMix, device: Device) -> float:
    latency = device.latency
    if instruction.op is Op.BR:
        return latency.branch if instruction.operands and not instruction.in_texture_unit else 0
    fixed = {Op.GRID_BARRIER: latency.grid_barrier, Op.FENCE: latency.dram}
    fixed |= dict.fromkeys((Op.BARRIER, Op.BARRIER_VOTE), latency.barrier)
    return fixed.get(instruction.op, mix.depth * latency.arithmetic)
