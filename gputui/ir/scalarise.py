"""Builds blocks of scalar instructions, spelling out what LLVM says with aggregates, vectors and odd widths."""

import itertools
from collections.abc import Sequence

from gputui.ir.code import (
    FLOAT_BITS,
    Block,
    Instruction,
    Location,
    Register,
    Value,
    as_integer,
    bits_of,
    bytes_of,
    integer,
)
from gputui.ir.debuginfo import MemoryPath
from gputui.ir.operations import Atomic, Modifier, Op, Variant

WIDEST_ACCESS = 16
LONGEST_UNROLLED_COPY = 256
CACHE_HINTS: dict[MemoryPath | None, Modifier] = {"read only": Modifier.READ_ONLY, "past L1": Modifier.PAST_L1}


class Builder:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.location: Location | None = None
        self.memory_path: MemoryPath | None = None
        self.may_be_padding = False
        self._numbers = itertools.count()

    def add(
        self, op: Op, results: Sequence[Register], operands: Sequence[Value], variant: Variant | None = None
    ) -> Instruction:
        instruction = Instruction(op, tuple(results), tuple(operands), self.location, variant)
        instruction.in_texture_unit = self.memory_path == "texture"
        self.blocks[-1].instructions.append(instruction)
        return instruction

    def fresh(self, type_: str) -> Register:
        return Register(type_, f"<{next(self._numbers)}>")

    def compute(self, op: Op, type_: str, *operands: Value) -> Register:
        return self.add(op, [self.fresh(type_)], operands).results[0]

    def copy(self, results: Sequence[Register], values: Sequence[Value]) -> None:
        for result, value in zip(results, values, strict=True):
            self.add(Op.COPY, [result], [value])

    def resize(self, value: Value, type_: str) -> Value:
        if value.type == type_:
            return value
        return self.compute(Op.ZEXT if bits_of(type_) > bits_of(value.type) else Op.TRUNC, type_, value)

    def offset(self, base: Value, constant: int) -> Value:
        return self.compute(Op.OFFSET, "i64", base, integer(constant)) if constant else base

    def reinterpret(self, values: Sequence[Value], types: Sequence[str]) -> list[Value]:
        """The same bits, divided differently."""
        if len(values) == len(types):
            return [self._bitcast(value, type_) for value, type_ in zip(values, types, strict=True)]
        whole = f"i{sum(map(bits_of, types))}"
        joined: Value | None = None
        for index, value in enumerate(values):
            part = self.resize(self._bitcast(value, f"i{bits_of(value.type)}"), whole)
            shifted = self._shift(Op.SHL, part, index * bits_of(value.type))
            joined = self.compute(Op.OR, whole, joined, shifted) if joined else shifted
        assert joined
        pieces = (self._shift(Op.LSHR, joined, index * bits_of(type_)) for index, type_ in enumerate(types))
        return [
            self._bitcast(self.resize(piece, f"i{bits_of(type_)}"), type_)
            for piece, type_ in zip(pieces, types, strict=True)
        ]

    def load(self, type_: str, address: Value, offset: int, align: int, modifiers: Modifier) -> Value:
        parts = [self.fresh(part) for part in _memory_parts(type_)]
        modifiers |= CACHE_HINTS.get(self.memory_path, Modifier.NONE)
        if offset or self.may_be_padding:
            modifiers |= Modifier.MAY_BE_PADDING
        self._access(self.add(Op.LOAD, parts, [self.offset(address, offset)]), offset, align, modifiers)
        if parts[0].type == type_:
            return parts[0]
        return self.resize(self.reinterpret(parts, [f"i{8 * bytes_of(type_)}"])[0], type_)

    def store(self, value: Value, address: Value, offset: int, align: int, modifiers: Modifier) -> None:
        types = _memory_parts(value.type)
        parts = [value]
        if types != [value.type]:
            parts = self.reinterpret([self.resize(value, f"i{8 * bytes_of(value.type)}")], types)
        self._access(self.add(Op.STORE, [], [self.offset(address, offset), *parts]), offset, align, modifiers)

    def atomic(self, operation: Atomic, old: Register, operands: Sequence[Value], in_block: bool) -> None:
        atomic = self.add(Op.ATOMIC, [old], operands, operation)
        atomic.align, atomic.modifiers = bytes_of(old.type), Modifier.BLOCK_SCOPED if in_block else Modifier.NONE

    def move_bytes(
        self, target: Value, source: Value, size: Value, align: int, modifiers: Modifier = Modifier.NONE
    ) -> None:
        """`memmove`, or `memset` where `source` is a byte."""
        count, fills = as_integer(size), source.type == "i8"
        if count is None or count > LONGEST_UNROLLED_COPY or modifiers:
            move = self.add(Op.MEMSET if fills else Op.MEMMOVE, [], [target, source, self.resize(size, "i64")])
            move.align, move.modifiers = 16 if Modifier.BULK in modifiers else align, modifiers
            return
        width = min(align, count & -count or 1, 4)
        word, offsets = f"i{8 * width}", range(0, count, width)
        if fills:
            repeated = self.compute(Op.MUL, word, self.resize(source, word), integer(int("01" * width, 16), word))
            values: list[Value] = [repeated] * len(offsets)
        else:
            values = [self.load(word, source, offset, align, Modifier.NONE) for offset in offsets]
        for offset, value in zip(offsets, values, strict=True):
            self.store(value, target, offset, align, Modifier.NONE)

    def _bitcast(self, value: Value, type_: str) -> Value:
        return value if value.type == type_ else self.compute(Op.BITCAST, type_, value)

    def _shift(self, op: Op, value: Value, bits: int) -> Value:
        return self.compute(op, value.type, value, integer(bits, value.type)) if bits else value

    @staticmethod
    def _access(instruction: Instruction, offset: int, align: int, modifiers: Modifier) -> None:
        instruction.align = min(align, offset & -offset or align, WIDEST_ACCESS)
        instruction.modifiers = modifiers


def _memory_parts(type_: str) -> list[str]:
    """Memory is reached in words of 1, 2, 4 or 8 bytes."""
    size = bytes_of(type_)
    width = min(size & -size, 8)
    return [type_] if type_ in FLOAT_BITS else [f"i{8 * width}"] * (size // width)
