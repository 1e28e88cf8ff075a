"""Finds 64-bit integers whose upper half nothing needs, and which NVIDIA's assembler therefore never computes.

Numba indexes in 64 bits, while an address in shared, local or constant memory has only 32.
"""

from collections.abc import Iterator, Mapping

from gputui.ir.code import Function, Instruction, Value, bits_of
from gputui.ir.operations import Op

LOW_FROM_LOW = (Op.ADD, Op.SUB, Op.MUL, Op.SHL, Op.AND, Op.OR, Op.XOR, Op.SELECT, Op.PHI, Op.INDEX, Op.OFFSET)
"""The lower half of the result depends on the operands' lower halves alone."""


def half_used(function: Function, space_of: Mapping[Instruction, str]) -> set[Value]:
    definitions = function.definitions()
    unvisited = [value for each in function.instructions() for value in _needed_whole(each, space_of)]
    whole = set(unvisited)
    while unvisited:
        definition = definitions.get(unvisited.pop())
        if definition and definition.op in LOW_FROM_LOW:
            sources = set(definition.operands) - whole
            whole |= sources
            unvisited += sources
    return {value for value in definitions if value.type == "i64" and value not in whole}


def _needed_whole(instruction: Instruction, space_of: Mapping[Instruction, str]) -> Iterator[Value]:
    if instruction in space_of:
        yield from instruction.operands[space_of[instruction] != "global" :]
    elif instruction.op is Op.TRUNC:
        yield from instruction.operands if bits_of(instruction.results[0].type) > 32 else ()
    elif instruction.op not in LOW_FROM_LOW:
        yield from instruction.operands
