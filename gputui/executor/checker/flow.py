"""How a kernel's accesses stand to each other: which have one address, which feed which, and what lies between them."""

from collections.abc import Hashable
from functools import cached_property

from gputui.executor import traits
from gputui.executor.kernel import Kernel
from gputui.ir.code import Block, Instruction, Value
from gputui.ir.flow import Loop, flatten
from gputui.ir.operations import Op

OPAQUE = (Op.PHI, Op.ATOMIC, Op.CALL, Op.MALLOC, Op.SHUFFLE)
"""Two of these with the same operands need not give the same result."""


class AccessFlow:
    def __init__(self, kernel: Kernel) -> None:
        nodes = kernel.widened.frame.nodes
        self.blocks = {block.label: block for block in flatten(nodes)}
        self.block_of = {each: block for block in self.blocks.values() for each in block.instructions}
        self.position = {each: number for number, each in enumerate(self.block_of)}
        self.definitions: dict[Value, Instruction] = {
            result: each for each in kernel.program.instructions() for result in each.results
        }
        self._bodies = {loop: set(flatten(loop.body)) for loop in traits.loops_in(nodes)}

    @cached_property
    def _numbers(self) -> dict[Value, Hashable]:
        """Values that are computed in the same way have the same number. An unoptimised kernel repeats itself."""
        numbers: dict[Value, Hashable] = {}
        known: dict[Hashable, int] = {}
        for each in self.block_of:
            for index, result in enumerate(each.results if each.op not in OPAQUE else ()):
                key = each.op, each.variant, index, result.type, *(numbers.get(value, value) for value in each.operands)
                numbers[result] = known.setdefault(key, len(known))
        return numbers

    def same_address(self, one: Instruction, other: Instruction) -> bool:
        first, second = (self._numbers.get(each.operands[0], each.operands[0]) for each in (one, other))
        return first == second

    def loads_behind(self, store: Instruction) -> list[Instruction]:
        """Those whose values go into what it stores."""
        inputs = traits.inputs_of(store.operands[1:], self.definitions) if store.op is Op.STORE else ()
        return [each for each in inputs if each.op is Op.LOAD]

    def loops_around(self, instruction: Instruction) -> list[Loop]:
        """The outermost first."""
        return [loop for loop, body in self._bodies.items() if self.block_of.get(instruction) in body]

    def reaches(self, start: Instruction, goal: Instruction, in_one_pass_of: list[Loop]) -> bool:
        """Whether a thread can go from one to the other and meet no barrier."""
        if start not in self.block_of or goal not in self.block_of:
            return False
        if self.block_of[start] is self.block_of[goal] and self.position[start] < self.position[goal]:
            return True
        seen: set[Block] = set()
        unvisited = [self.block_of[start]]
        while unvisited:
            block = unvisited.pop()
            for target in map(self.blocks.__getitem__, block.successors):
                is_next_pass = any(target is loop.header and block in self._bodies[loop] for loop in in_one_pass_of)
                if not (
                    target in seen or is_next_pass or target.instructions[0].op.spec.waits_for in ("block", "grid")
                ):
                    seen.add(target)
                    unvisited.append(target)
        return self.block_of[goal] in seen
