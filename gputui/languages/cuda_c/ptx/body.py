"""Writes the LLVM function for one `asm` statement. Every register is a local variable that holds an integer."""

import itertools
import re
import struct
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gputui.executor.memory import SHARED_WINDOW
from gputui.ir.code import bits_of
from gputui.ir.intrinsics import SPECIAL_REGISTERS
from gputui.languages.cuda_c.ptx.syntax import Lacking, Statement, bits_in, number

FLOATS = {"f16": "half", "f32": "float", "f64": "double"}
WIDE_REGISTERS = ("clock64", "globaltimer")
PURE, CONVERGENT = "nounwind willreturn memory(none)", "nounwind convergent"
CARRY = "%carry"


class Value(NamedTuple):
    type: str
    text: str

    def __str__(self) -> str:
        return f"{self.type} {self.text}"

    @property
    def bits(self) -> int:
        return bits_of(self.type)


Operand = Value | int
Translate = Callable[["Body", Statement], None]
INSTRUCTIONS: dict[str, Translate] = {}


def instruction(opcodes: str) -> Callable[[Translate], Translate]:
    def register(translate: Translate) -> Translate:
        INSTRUCTIONS.update(dict.fromkeys(opcodes.split(), translate))
        return translate

    return register


def llvm_type(type_: str) -> str:
    return FLOATS.get(type_) or f"i{bits_in(type_)}"


def word(value: int) -> Value:
    return Value("i32", str(value))


class Body:
    def __init__(self, declarations: dict[str, str], is_volatile: bool) -> None:
        self.is_volatile = is_volatile
        self.prologue: list[str] = []
        self.lines: list[str] = []
        self.registers: dict[str, Value] = {}
        """The type that each holds, and its address."""
        self._declarations = declarations
        self._names = (f"v{number}" for number in itertools.count())

    def name(self) -> str:
        return next(self._names)

    def do(self, text: str) -> None:
        self.lines.append(f"  {text}")

    def let(self, type_: str, text: str) -> Value:
        self.do(f"{(name := f'%{self.name()}')} = {text}")
        return Value(type_, name)

    def label(self, name: str) -> None:
        self.do(f'br label %"{name}"')
        self.lines.append(f'"{name}":')

    def when(self, condition: Value, act: Callable[[], object]) -> None:
        inside, after = self.name(), self.name()
        self.do(f"br {condition}, label %{inside}, label %{after}")
        self.lines.append(f"{inside}:")
        act()
        self.label(after)

    # Values

    def op(self, op: str, left: Value, right: Operand) -> Value:
        text = right.text if isinstance(right, Value) else _wrapped(right, left.bits)
        return self.let("i1" if "cmp" in op else left.type, f"{op} {left}, {text}")

    def select(self, condition: Value, yes: Value, no: Operand) -> Value:
        return self.let(yes.type, f"select {condition}, {yes}, {no if isinstance(no, Value) else f'{yes.type} {no}'}")

    def cast(self, op: str, value: Value, type_: str) -> Value:
        return value if value.type == type_ else self.let(type_, f"{op} {value} to {type_}")

    def convert(self, value: Value, type_: str, signed: bool = False) -> Value:
        """The same bits, cut short or extended."""
        if value.type == type_:
            return value
        whole = self.cast("ptrtoint", value, "i64") if value.type == "ptr" else value
        whole, wanted = self.cast("bitcast", whole, f"i{whole.bits}"), bits_of(type_)
        resize = "trunc" if wanted < whole.bits else "sext" if signed else "zext"
        return self.cast("bitcast", self.cast(resize, whole, f"i{wanted}"), type_)

    def call(self, name: str, returns: str, *arguments: Value, attributes: str = PURE) -> Value:
        """LLVM declares its own intrinsics."""
        if not name.startswith("llvm."):
            parameters = ", ".join(each.type for each in arguments)
            self._declarations[name] = f'declare {returns} @"{name}"({parameters}) {attributes}'
        text = f'call {returns} @"{name}"({", ".join(map(str, arguments))})'
        if returns == "void":
            self.do(text)
        return Value("void", "") if returns == "void" else self.let(returns, text)

    def call_for_many(self, name: str, types: Sequence[str], *arguments: Value, attributes: str) -> list[Value]:
        whole = self.call(name, f"{{ {', '.join(types)} }}", *arguments, attributes=attributes)
        return [self.let(type_, f"extractvalue {whole}, {index}") for index, type_ in enumerate(types)]

    def special(self, name: str) -> Value:
        return self.call(f"llvm.nvvm.read.ptx.sreg.{name}", "i64" if name in WIDE_REGISTERS else "i32")

    # Operands

    def declare(self, name: str, bits: int) -> None:
        self.registers[name] = register = Value(f"i{bits}", f"%{self.name()}")
        self.prologue.append(f"  {register.text} = alloca {register.type}")

    def raw(self, operand: str) -> Value:
        """A register as wide as it is."""
        if register := self.registers.get(operand):
            return self.let(register.type, f"load {register.type}, ptr {register.text}")
        if (special := operand.removeprefix("%").replace("lanemask_", "lanemask.")) in SPECIAL_REGISTERS:
            return self.special(special)
        if (constant := 32 if operand == "WARP_SZ" else number(operand)) is None:
            raise Lacking(operand)
        return Value("i64", _wrapped(constant, 64))

    def read(self, operand: str, type_: str) -> Value:
        if operand.startswith("!"):
            return self.op("xor", self.read(operand[1:], type_), 1)
        if hexadecimal := re.fullmatch(r"0[fFdD]([\da-fA-F]{8,16})", operand):
            digits = hexadecimal[1]
            return self.convert(
                Value(f"i{4 * len(digits)}", _wrapped(int(digits, 16), 4 * len(digits))), llvm_type(type_)
            )
        if type_ in FLOATS and re.fullmatch(r"-?\d[\d.]*(e[-+]?\d+)?", operand):
            exact = Value("double", f"0x{struct.pack('>d', float(operand)).hex()}")
            return self.cast("fptrunc", exact, FLOATS[type_])
        return self.convert(self.raw(operand), llvm_type(type_))

    def inputs(self, statement: Statement, type_: str = "") -> list[Value]:
        return [self.read(operand, type_ or statement.type) for operand in statement.operands[1:]]

    def write(self, operand: str, value: Value, signed: bool = False) -> None:
        if operand != "_":
            register = self.registers[operand]
            self.do(f"store {self.convert(value, register.type, signed)}, ptr {register.text}")

    def address(self, operand: str, is_shared: bool) -> Value:
        """Of `[base+offset]`."""
        base, *offsets = re.split(r"(?=[-+])", operand.strip("[]").replace("+-", "-"))
        pointer = self.shared(self.raw(base)) if is_shared else self.cast("inttoptr", self.read(base, "b64"), "ptr")
        for offset in offsets:
            pointer = self.at(pointer, self.convert(self.raw(offset.lstrip("+")), "i64", signed=True))
        return pointer

    def shared(self, address: Value) -> Value:
        window = Value("ptr", f"inttoptr (i64 {SHARED_WINDOW} to ptr)")
        return self.at(window, self.convert(self.convert(address, "i32"), "i64"))

    def at(self, pointer: Value, offset: Operand) -> Value:
        return self.let(
            "ptr", f"getelementptr i8, {pointer}, {offset if isinstance(offset, Value) else f'i64 {offset}'}"
        )


def _wrapped(value: int, bits: int) -> str:
    """As LLVM wants a constant: signed, and within its type."""
    half = 1 << bits - 1
    return str(value & 1 if bits == 1 else (value + half) % (2 * half) - half)
