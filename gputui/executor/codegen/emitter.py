"""Writes the LLVM text of one widened function."""

import itertools
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gputui.device.spec import Device
from gputui.executor import abi
from gputui.executor.codegen.frame import FrameLayout
from gputui.ir.code import Block, Constant, Function, Instruction, Parameter, Register, Symbol, Value, bits_of, bytes_of
from gputui.profile.constants import WARP_SIZE

SCRATCH_SLOTS = 5
SCRATCH_BYTES = WARP_SIZE * 16


class Code(NamedTuple):
    """An LLVM value. Formatting it gives the type and the name, as an operand is written."""

    type: str
    name: str

    def __str__(self) -> str:
        return f"{self.type} {self.name}"

    @property
    def element(self) -> str:
        return self.type.removeprefix(f"<{WARP_SIZE} x ").removesuffix(">")


class Site(NamedTuple):
    instruction: Instruction
    access: int
    width: int
    parts: int
    align: int


def vector(scalar: str) -> str:
    return f"<{WARP_SIZE} x {scalar}>"


def splat(scalar: str, value: object) -> Code:
    return Code(vector(scalar), f"splat ({scalar} {value})")


def word(value: int) -> Code:
    return Code("i32", str(int(value)))


WARP = Code("ptr", "%warp")
LANE_NUMBERS = Code(vector("i32"), "<" + ", ".join(f"i32 {lane}" for lane in range(WARP_SIZE)) + ">")


@dataclass
class Unit:
    """What the functions of one kernel share."""

    device: Device
    addresses: dict[str, int]
    functions: dict[str, Function]
    frames: dict[str, FrameLayout]
    stepping: bool
    checking: bool
    natives: list[str] = field(default_factory=list)
    """The functions that it calls, by their place in the launch's table."""
    inline_spaces: dict[Instruction, str] | None = None
    """For the second tier: the memory that each access goes to."""
    may_wrap: set[Instruction] = field(default_factory=set)
    sites: list[Site] = field(default_factory=list)
    definitions: dict[str, str] = field(default_factory=dict)

    def symbol(self, function: str) -> str:
        return f"@function{list(self.functions).index(function)}"


class Emitter:
    def __init__(self, unit: Unit, frame: FrameLayout) -> None:
        self.unit = unit
        self.frame = frame
        self.lines: list[str] = []
        self.prologue = [f"%scratch{slot} = alloca [{SCRATCH_BYTES} x i8], align 64" for slot in range(SCRATCH_SLOTS)]
        self.mask = word(0)
        """The lanes that are running the current block."""
        self.stack_size = 0
        self._names = itertools.count()
        self._known: dict[Value, Code] = {}
        self.block = Block("")
        self.shapes: dict[tuple[Value, int], Code] = {}
        """The number of each index's shape, in the current block."""

    def name(self) -> str:
        return f"n{next(self._names)}"

    def do(self, text: str) -> None:
        self.lines.append(text)

    def let(self, type_: str, text: str) -> Code:
        name = f"%{self.name()}"
        self.lines.append(f"{name} = {text}")
        return Code(type_, name)

    def label(self, name: str) -> None:
        """Starts an LLVM block that the values computed so far may not reach."""
        self.lines.append(f"{name}:")
        self._known, self.shapes = {}, {}

    # Arithmetic, on scalars or on lanes

    def binary(self, op: str, left: Code, right: Code | int | str) -> Code:
        if not isinstance(right, Code):
            right = splat(left.element, right) if left.element != left.type else Code(left.type, str(right))
        truth = vector("i1") if left.element != left.type else "i1"
        return self.let(truth if "cmp" in op else left.type, f"{op} {left}, {right.name}")

    def cast(self, op: str, value: Code, scalar: str) -> Code:
        type_ = vector(scalar) if value.element != value.type else scalar
        return value if type_ == value.type else self.let(type_, f"{op} {value} to {type_}")

    def resize(self, value: Code, scalar: str, signed: bool = False) -> Code:
        shrinks = bits_of(scalar) < bits_of(value.element)
        return self.cast("trunc" if shrinks else "sext" if signed else "zext", value, scalar)

    def to_words(self, value: Code, scalar: str) -> Code:
        """The lanes' bits as integers of this type."""
        return self.resize(self.cast("bitcast", value, f"i{bits_of(value.element)}"), scalar)

    def from_words(self, value: Code, scalar: str) -> Code:
        return self.cast("bitcast", self.resize(value, f"i{bits_of(scalar)}"), scalar)

    def select(self, condition: Code, yes: Code, no: Code) -> Code:
        return self.let(yes.type, f"select {condition}, {yes}, {no}")

    def intrinsic(self, name: str, returns: str, *arguments: Code) -> Code:
        return self.let(returns, f"call {returns} @llvm.{name}({', '.join(map(str, arguments))})")

    def broadcast(self, scalar: Code) -> Code:
        type_ = vector(scalar.type)
        single = self.let(type_, f"insertelement {type_} poison, {scalar}, i32 0")
        return self.let(type_, f"shufflevector {single}, {type_} poison, {vector('i32')} zeroinitializer")

    def bits(self, truths: Code) -> Code:
        return self.let("i32", f"bitcast {truths} to i32")

    def truths(self, mask: Code) -> Code:
        return self.let(vector("i1"), f"bitcast {mask} to {vector('i1')}")

    # Memory

    def at(self, base: Code, offset: int) -> Code:
        return self.let("ptr", f"getelementptr i8, {base}, i64 {offset}") if offset else base

    def load(self, type_: str, pointer: Code) -> Code:
        return self.let(type_, f"load {type_}, {pointer}, align 1")

    def store(self, value: Code, pointer: Code) -> None:
        self.do(f"store {value}, {pointer}, align 1")

    def increase(self, pointer: Code, amount: Code | int) -> None:
        self.store(self.binary("add", self.load("i64", pointer), amount), pointer)

    def field(self, struct: Any, name: str, offset: int = 0) -> Code:
        """The address of a field of the running warp, or of its block, worker or launch."""
        return self.at(Code("ptr", f"%{struct.__name__.lower()}"), getattr(struct, name).offset + offset)

    def spill(self, slot: int, *values: Code) -> Code:
        """Lays values end to end in a scratch slot, for native code to read."""
        scratch = Code("ptr", f"%scratch{slot}")
        for index, value in enumerate(values):
            self.store(value, self.at(scratch, index * WARP_SIZE * bytes_of(value.element)))
        return scratch

    def address_of(self, function: str) -> Code:
        if function not in self.unit.natives:
            self.unit.natives.append(function)
        return self.load("ptr", self.at(Code("ptr", "%natives"), 8 * self.unit.natives.index(function)))

    def native(self, function: str, *arguments: Code, returns: str = "void") -> Code:
        text = f"call {returns} {self.address_of(f'gputui_{function}').name}({', '.join(map(str, arguments))}) nounwind"
        if returns != "void":
            return self.let(returns, text)
        self.do(text)
        return Code(returns, "")

    def site(self, instruction: Instruction, access: int = abi.Access.LOAD, width: int = 0, parts: int = 1) -> Code:
        self.unit.sites.append(Site(instruction, access, width, parts, min(instruction.align, width * parts)))
        return word(len(self.unit.sites) - 1)

    # The kernel's values

    def value(self, value: Value) -> Code:
        if isinstance(value, Constant):
            return splat(value.type, value.text)
        if isinstance(value, Symbol):
            return splat(value.type, (self.unit.addresses[value.name] + value.offset) % (1 << bits_of(value.type)))
        if value not in self._known:
            if isinstance(value, Parameter):
                scalar = self.load(value.type, self.at(Code("ptr", "%parameters"), value.offset))
                self._known[value] = self.broadcast(scalar)
            else:
                self._known[value] = self.fetch(value.type, self.in_frame(self.frame.slots[value]))
        return self._known[value]

    def values(self, instruction: Instruction) -> list[Code]:
        return [self.value(operand) for operand in instruction.operands]

    def define(self, register: Register, value: Code) -> None:
        self._known[register] = value
        if register in self.frame.slots:
            mask = None if register in self.frame.unshared else self.mask
            self.keep(value, self.in_frame(self.frame.slots[register]), mask)

    def in_frame(self, offset: int) -> Code:
        return self.at(Code("ptr", "%frame"), offset)

    def fetch(self, scalar: str, slot: Code) -> Code:
        return self.truths(self.load("i32", slot)) if scalar == "i1" else self.load(vector(scalar), slot)

    def keep(self, value: Code, slot: Code, mask: Code | None = None) -> None:
        """Writes only the lanes of `mask`, if given: the others may be waiting elsewhere with values of their own."""
        if mask is None:
            self.store(self.bits(value) if value.element == "i1" else value, slot)
        elif value.element == "i1":
            others = self.binary("and", self.load("i32", slot), self.binary("xor", mask, -1))
            self.store(self.binary("or", others, self.binary("and", self.bits(value), mask)), slot)
        else:
            self.store(self.select(self.truths(mask), value, self.load(value.type, slot)), slot)
