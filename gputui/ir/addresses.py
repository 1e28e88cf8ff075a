"""Finds addresses that differ by a constant. A GPU computes one of them, and moves neighbouring words together."""

from collections.abc import Hashable
from dataclasses import replace

from gputui.ir.code import (
    Block,
    Function,
    Instruction,
    Register,
    Symbol,
    Value,
    Variable,
    as_integer,
    bits_of,
    bytes_of,
    integer,
)
from gputui.ir.operations import Modifier, Op
from gputui.ir.scalarise import WIDEST_ACCESS

LONGEST_OFFSET = 1 << 23


class Addresses:
    def __init__(self, function: Function, variables: dict[str, Variable]) -> None:
        self._bases: dict[Hashable, int] = {}
        self._splits: dict[Value, tuple[int, int]] = {}
        shared = {name: each for name, each in variables.items() if each.space == "shared"}
        packed_evenly = all(each.size % WIDEST_ACCESS == 0 for each in list(shared.values())[:-1])
        self._aligned_arrays = shared if packed_evenly else {}
        for instruction in function.instructions():
            for result in instruction.results[:1]:
                if bits_of(result.type) >= 32 and (split := self._derive(instruction)):
                    self._splits[result] = split
        defining = {each.results[0]: each for each in function.instructions() if each.results}
        self._alignments: dict[Value, int] = dict.fromkeys(
            defining, WIDEST_ACCESS
        )  # The best case, which loops then wear down.
        before = None
        while before != self._alignments:
            before = self._alignments.copy()
            for result, instruction in defining.items():
                self._alignments[result] = self._known_factor(instruction)

    def split(self, value: Value) -> tuple[int, int]:
        """A number that values share if they differ by a constant, and that constant."""
        if isinstance(value, Symbol):
            return self._number(value.name), value.offset
        if (constant := as_integer(value)) is not None:
            return self._number(None), constant
        return self._splits.get(value) or (self._number(value), 0)

    def alignment(self, value: Value) -> int:
        """Where shared arrays lie is known only at this late stage."""
        if isinstance(value, Symbol):
            return _lowest_bit(value.offset) if value.name in self._aligned_arrays else 1
        constant = as_integer(value)
        return self._alignments.get(value, 1) if constant is None else _lowest_bit(constant)

    def _number(self, base: Hashable) -> int:
        return self._bases.setdefault(base, len(self._bases))

    def _derive(self, instruction: Instruction) -> tuple[int, int] | None:
        op, operands = Op.ADD if Modifier.DISJOINT in instruction.modifiers else instruction.op, instruction.operands
        if op not in (Op.OFFSET, Op.ADD, Op.INDEX, Op.MUL, Op.SHL, Op.SEXT, Op.ZEXT) or bits_of(operands[0].type) < 32:
            return None  # Narrower values wrap round in correct programs.
        (left, offset), *rest = map(self.split, operands)
        amount = as_integer(operands[-1])
        if op in (Op.SEXT, Op.ZEXT):
            return self._number((op, left)), offset
        if op in (Op.OFFSET, Op.ADD):
            return left if amount is not None else self._number((Op.ADD, left, rest[0][0])), offset + rest[0][1]
        if amount is None or (op is Op.INDEX and bits_of(operands[1].type) < 32):
            return None
        if op is Op.INDEX:
            return self._number((op, left, rest[0][0], amount)), offset + rest[0][1] * amount
        return self._number((op, left, amount)), offset * amount if op is Op.MUL else offset << amount % 64

    def _known_factor(self, instruction: Instruction) -> int:
        op, factors = instruction.op, [self.alignment(operand) for operand in instruction.operands]
        if op is Op.INDEX:
            return min(factors[0], factors[1] * factors[2])
        if op is Op.SHL:
            return min(WIDEST_ACCESS, factors[0] << (as_integer(instruction.operands[1]) or 0) % 64)
        if op is Op.MUL:
            return min(WIDEST_ACCESS, factors[0] * factors[1])
        if op is Op.AND:
            return max(factors)
        return min(factors) if op in (Op.OFFSET, Op.ADD, Op.SUB, Op.OR, Op.SEXT, Op.ZEXT, Op.PHI) else 1


def _lowest_bit(value: int) -> int:
    return min(value & -value or WIDEST_ACCESS, WIDEST_ACCESS)


def share_bases(block: Block, addresses: Addresses) -> None:
    """Computes each address that can be as an earlier one plus a constant, which a load or store adds for nothing."""
    earlier: dict[int, tuple[Register, int]] = {}
    for instruction in block.instructions:
        if instruction.op is Op.INDEX:
            base, offset = addresses.split(instruction.results[0])
            first, first_offset = earlier.setdefault(base, (instruction.results[0], offset))
            if first != instruction.results[0] and abs(offset - first_offset) < LONGEST_OFFSET:
                instruction.op, instruction.operands = Op.OFFSET, (first, integer(offset - first_offset))


def widen_accesses(block: Block, addresses: Addresses) -> None:
    """Joins neighbouring loads, or stores, into one of 8 or 16 bytes where the first is aligned to that size."""
    runs: list[list[Instruction]] = [[]]
    for instruction in block.instructions:
        plain = instruction.op in (Op.LOAD, Op.STORE) and not instruction.modifiers & (
            Modifier.VOLATILE | Modifier.ASYNC
        )
        if instruction.has_effect or plain:
            if runs[-1] and not (plain and instruction.op == runs[-1][0].op):
                runs.append([])
            runs[-1] += [instruction] if plain else []

    for run in runs:
        places = {instruction: addresses.split(instruction.operands[0]) for instruction in run}
        at = {place: instruction for instruction, place in places.items()}
        if run and run[0].op is Op.STORE and len(at) < len(run):
            continue
        for first, (base, offset) in places.items():
            moved_values = first.results or first.operands[1:]
            width = bytes_of(moved_values[0].type)
            for size in (WIDEST_ACCESS, 8, 4):
                group = [at.get((base, offset + step)) for step in range(0, size, width)]
                members = [each for each in group if each and _moves_one(each, width)]
                if (
                    max(first.align, addresses.alignment(first.operands[0])) >= size > width
                    and members[:1] == [first]
                    and len(members) == len(group)
                ):
                    _join(block, members)
                    for step in range(0, size, width):
                        del at[base, offset + step]
                    break


def _moves_one(access: Instruction, width: int) -> bool:
    return [bytes_of(value.type) for value in access.results or access.operands[1:]] == [width]


def _join(block: Block, members: list[Instruction]) -> None:
    """A joined load stands where the earliest stood, and a joined store where the latest did."""
    first, instructions = members[0], block.instructions
    anchor = (min if first.op is Op.LOAD else max)(members, key=instructions.index)
    address = Register("i64", f"<wide {id(first)}>")
    back = integer(-members.index(anchor) * bytes_of((first.results or first.operands[1:])[0].type))
    joined = replace(
        first,
        results=tuple(result for member in members for result in member.results),
        operands=(address, *(value for member in members for value in member.operands[1:])),
    )
    position = instructions.index(anchor)
    instructions[position:position] = [
        Instruction(Op.OFFSET, (address,), (anchor.operands[0], back), first.location),
        joined,
    ]
    block.instructions = [instruction for instruction in instructions if instruction not in members]
