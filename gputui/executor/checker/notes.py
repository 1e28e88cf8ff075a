"""What the checker can tell about a kernel's accesses before it runs."""

from collections.abc import Iterator

import numpy as np

from gputui.executor import abi, traits
from gputui.executor.kernel import Kernel
from gputui.ir.code import Instruction, Location, Parameter, Register, Symbol, Value
from gputui.ir.flow import flatten
from gputui.ir.operations import Atomic, Modifier, Op

MOST_LINES = 1024
"""A record has ten bits for its line."""
POINTER_ARITHMETIC = traits.ADDRESS_SOURCES | {Op.ADD: slice(None), Op.SUB: slice(1), Op.AND: slice(1)}


class Notes:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        instructions = list(kernel.program.instructions())
        self._definitions: dict[Value, Instruction] = {result: each for each in instructions for result in each.results}
        self._used = {operand for each in instructions for operand in each.operands}
        polled = (block for loop in kernel.widened.frame.polling for block in flatten(loop.body))
        self._has_signals = any(each.is_volatile for block in polled for each in block.instructions)

        sites = [site.instruction for site in kernel.widened.sites]
        self.lines: list[Location | None] = list(dict.fromkeys(each.location for each in sites))[: MOST_LINES - 1]
        self.lines.append(None)
        numbers = {line: number for number, line in enumerate(self.lines)}
        rows = [(numbers.get(each.location, numbers[None]), sum(1 << n for n in self._traits(each))) for each in sites]
        self.table = np.array(rows, np.uint64)

        changes = [site for site in kernel.widened.sites if site.width and site.access != abi.Access.LOAD]
        self.written = {root for site in changes for root in self._sources(site.instruction.operands[0])}
        """The parameters and variables through which it writes. None stands for a pointer that it loaded."""

    def _traits(self, instruction: Instruction) -> Iterator[int]:
        op, volatile = instruction.op, instruction.is_volatile
        holds = {
            abi.Trait.IS_VOLATILE: volatile,
            abi.Trait.IS_SIGNAL: volatile and self._has_signals,
            abi.Trait.STORES_CONSTANT: op is Op.STORE and all(map(self._is_same_for_all, instruction.operands[1:])),
            abi.Trait.ACQUIRES: (volatile or op is Op.ATOMIC) and not self._used.isdisjoint(instruction.results),
            abi.Trait.EXCHANGES: instruction.variant is Atomic.XCHG,
            abi.Trait.READS_BLINDLY: op is Op.MEMMOVE
            or Modifier.MAY_BE_PADDING in instruction.modifiers
            or ((op is Op.LOAD or instruction.variant is Atomic.XCHG) and self._used.isdisjoint(instruction.results)),
            abi.Trait.SYNCS_LANES: op is Op.WARP_BARRIER,
        }
        return (trait for trait, held in holds.items() if held)

    def _is_same_for_all(self, value: Value, depth: int = 6) -> bool:
        """Whether every thread of the grid computes the same, from constants and parameters alone."""
        if not isinstance(value, Register):
            return True
        made_by = self._definitions.get(value)
        if not depth or not made_by or made_by.op.spec.varies_by != "operands":
            return False
        return all(self._is_same_for_all(operand, depth - 1) for operand in made_by.operands)

    def _sources(self, address: Value) -> Iterator[Parameter | Symbol | None]:
        for root in traits.roots(address, self._definitions, POINTER_ARITHMETIC):
            if isinstance(root, Parameter | Symbol):
                yield root
            elif isinstance(root, Register) and (
                root not in self._definitions or self._definitions[root].op is Op.LOAD
            ):
                yield None
