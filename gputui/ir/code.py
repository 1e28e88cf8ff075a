"""A kernel as plain data: blocks of instructions on scalars.

Aggregates and vectors are split into their elements, and a pointer is an `i64`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from gputui.ir.operations import Modifier, Op, Variant

PARAMETERS = "<parameters>"
"""The symbol of the launch's parameter block."""
FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64}


class Location(NamedTuple):
    file: str
    line: int


class Unsupported(Exception):
    def __init__(self, what: str, location: Location | None = None) -> None:
        super().__init__(what)
        self.location = location


@dataclass(frozen=True, slots=True)
class Register:
    type: str
    name: str


@dataclass(frozen=True, slots=True)
class Constant:
    type: str
    text: str


@dataclass(frozen=True, slots=True)
class Symbol:
    """An address within a variable, or that of a function."""

    type: str
    name: str
    offset: int = 0


@dataclass(frozen=True, slots=True)
class Parameter:
    """A scalar in the launch's parameter block."""

    type: str
    offset: int


Value = Register | Constant | Symbol | Parameter
V = TypeVar("V", bound=Variant)


@dataclass(eq=False, slots=True)
class Instruction:
    op: Op
    results: tuple[Register, ...]
    operands: tuple[Value, ...]
    location: Location | None = None
    variant: Variant | None = None
    labels: tuple[str, ...] = ()
    """A branch's targets, or where each of a phi's operands comes from."""
    modifiers: Modifier = Modifier.NONE
    align: int = 1
    in_texture_unit: bool = False
    """Part of a texture fetch, which the hardware does in one instruction."""

    @property
    def is_volatile(self) -> bool:
        return Modifier.VOLATILE in self.modifiers

    @property
    def has_effect(self) -> bool:
        return self.op.spec.effect or self.is_volatile

    def variant_as(self, kind: type[V]) -> V:
        assert isinstance(self.variant, kind)
        return self.variant


@dataclass(eq=False, slots=True)
class Block:
    label: str
    instructions: list[Instruction] = field(default_factory=list)

    @property
    def successors(self) -> tuple[str, ...]:
        return self.instructions[-1].labels

    @property
    def phis(self) -> list[Instruction]:
        return [instruction for instruction in self.instructions if instruction.op is Op.PHI]


@dataclass(eq=False, slots=True)
class Variable:
    name: str
    space: Literal["global", "constant", "shared", "dynamic shared", "local"]
    size: int
    align: int
    contents: dict[int, Value | bytes] = field(default_factory=dict)
    """What it holds at first, by offset. The rest is zero."""
    shape: tuple[int, ...] = ()
    """The length of each axis, if it is an array."""


@dataclass(eq=False, slots=True)
class Function:
    name: str
    parameters: tuple[Register, ...]
    returns: tuple[str, ...]
    blocks: list[Block]

    def instructions(self) -> Iterator[Instruction]:
        return (instruction for block in self.blocks for instruction in block.instructions)

    def definitions(self) -> dict[Value, Instruction]:
        return {result: instruction for instruction in self.instructions() for result in instruction.results}


@dataclass(eq=False, slots=True)
class Program:
    """One kernel and all that it reaches."""

    kernel: Function
    callees: dict[str, Function]
    """Functions that could not be inlined: recursive ones, and those whose address is taken."""
    variables: dict[str, Variable]
    parameter_layout: tuple[tuple[int, int], ...]
    """The offset and size of each of the kernel's parameters."""
    restricted: frozenset[int] = frozenset()
    """The offsets of the pointers that are `__restrict__`, and only read."""
    pointer_names: dict[int, str] = field(default_factory=dict)
    """By offset, the parameters that may be pointers and have names."""

    @property
    def parameter_bytes(self) -> int:
        return sum(self.parameter_layout[-1]) if self.parameter_layout else 0

    @property
    def constant_bytes(self) -> int:
        return sum(each.size for each in self.variables.values() if each.space == "constant")

    def functions(self) -> list[Function]:
        return [self.kernel, *self.callees.values()]

    def instructions(self) -> Iterator[Instruction]:
        return (instruction for function in self.functions() for instruction in function.instructions())


def bits_of(scalar: str) -> int:
    return FLOAT_BITS.get(scalar) or int(scalar[1:])


def bytes_of(scalar: str) -> int:
    return (bits_of(scalar) + 7) // 8


def integer(value: int, scalar: str = "i64") -> Constant:
    return Constant(scalar, str(value))


def as_integer(value: Value) -> int | None:
    return int(value.text) if isinstance(value, Constant) and value.type not in FLOAT_BITS else None
