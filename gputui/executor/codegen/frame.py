"""Where a widened function keeps its state: the lanes pending at each block, then the values that outlive a block."""

from collections import defaultdict
from collections.abc import Callable

from gputui.executor.traits import clock_spins, polling_loops
from gputui.ir.code import Block, Function, Instruction, Register, Value, bits_of, bytes_of
from gputui.ir.flow import Loop, flatten, schedule
from gputui.ir.operations import Op
from gputui.profile.constants import WARP_SIZE


class FrameLayout:
    def __init__(self, function: Function, waits: Callable[[Instruction], bool]) -> None:
        self.nodes = schedule(function)
        self.polling = polling_loops(self.nodes)
        self.clock_spins = clock_spins(self.nodes)
        self.pending = {block.label: 4 * index for index, block in enumerate(function.blocks)}
        self.returns = tuple(Register(type_, f"<return {index}>") for index, type_ in enumerate(function.returns))
        self._phis = {block.label: block.phis for block in function.blocks}

        self._users: defaultdict[Value, set[Block]] = defaultdict(set)
        for block in function.blocks:
            used = [operand for each in block.instructions if each.op is not Op.PHI for operand in each.operands]
            for value in used + [value for target in block.successors for _, value in self.moves(block, target)]:
                self._users[value].add(block)
        kept = [*function.parameters, *self.returns]
        for block in function.blocks:
            for each in block.instructions:
                kept += [result for result in each.results if each.op is Op.PHI or self._users[result] - {block}]

        self.slots: dict[Register, int] = {}
        self.size = 4 * len(function.blocks)
        for register in sorted(kept, key=lambda register: bits_of(register.type)):
            size = 4 if register.type == "i1" else WARP_SIZE * bytes_of(register.type)
            self.slots[register] = self.size + -self.size % min(size & -size, 64)
            self.size = self.slots[register] + size

        self.unshared: set[Register | tuple[Register, Block]] = set()
        """Values, and phis on one edge, whose old contents no lane needs: all 32 lanes can be written at once."""
        self._find_unshared(self.nodes, None, waits)

    def moves(self, block: Block, target: str) -> list[tuple[Register, Value]]:
        """What the phis of `target` receive from `block`."""
        return [(phi.results[0], phi.operands[phi.labels.index(block.label)]) for phi in self._phis[target]]

    def _find_unshared(
        self, nodes: list[Block | Loop], loop: Loop | None, waits: Callable[[Instruction], bool]
    ) -> bool:
        """Unless lanes can wait inside a loop, none is left behind in it. Returns whether they can."""
        blocks = [node for node in nodes if isinstance(node, Block)]
        inner = [self._find_unshared(node.body, node, waits) for node in nodes if isinstance(node, Loop)]
        if any(inner) or loop in self.polling or any(waits(block.instructions[0]) for block in blocks):
            return True
        inside = set(flatten(nodes))
        for block in blocks:
            computed = (result for each in block.instructions if each.op is not Op.PHI for result in each.results)
            self.unshared |= {result for result in computed if self._users[result] <= inside}
        if loop and [block for block in inside if loop.header.label in block.successors] == nodes[-1:]:
            phis = (phi.results[0] for phi in loop.header.phis)
            self.unshared |= {(phi, blocks[-1]) for phi in phis if self._users[phi] <= inside}
        return False
