"""Reads a module's text into a `Program`. Only what a kernel reaches is parsed."""

import re
from collections.abc import Callable
from functools import cache
from typing import Literal, NamedTuple

from gputui.ir.code import (
    PARAMETERS,
    Block,
    Function,
    Parameter,
    Program,
    Register,
    Symbol,
    Unsupported,
    Value,
    Variable,
    integer,
)
from gputui.ir.debuginfo import DebugInfo
from gputui.ir.instructions import ALIGN, InstructionReader
from gputui.ir.layout import Type, align_of, aligned, leaves, shape_of, size_of
from gputui.ir.operations import Op
from gputui.ir.syntax import Cursor, name_of, registers
from gputui.ir.text import NAME, ModuleText

LABEL = re.compile(rf"({NAME}):")
SOURCE_NAME = re.compile(r"(?:arg\.)?([^\W\d]\w*)")
SPACES: dict[str, Literal["shared", "constant"]] = {"3": "shared", "4": "constant"}


class Formal(NamedTuple):
    name: str
    type: Type
    by_value: Type | None
    """The struct behind a pointer that stands for a copy of it."""
    align: int
    read_only: bool
    restricted: bool


class Reader:
    def __init__(self, text: ModuleText, is_library: Callable[[str], bool]) -> None:
        self._named_type: Callable[[str], Type] = cache(lambda name: self._cursor(text.types[name]).type())
        self._globals, self._definitions = text.variables, text.functions
        self._debug = DebugInfo(text.nodes, is_library)

    def variable(self, name: str) -> Variable | None:
        if name not in self._globals:
            return None
        line = self._globals[name]
        cursor = self._cursor(line)
        words, type_ = cursor.words(), cursor.type()
        number = re.search(r"addrspace\((\d+)\) (externally_initialized )?(global|constant)", line)
        space = SPACES.get(number[1] if number else "")
        align = int(ALIGN.findall(line)[-1]) if ALIGN.search(line) else align_of(type_)
        if "external" not in words:
            return Variable(name, space or "global", size_of(type_), align, cursor.contents(type_), shape_of(type_))
        if space != "shared":
            raise Unsupported(f"device code linked across files (`{name}` is defined elsewhere)")
        return Variable(name, "dynamic shared", 0, align)

    def parameter_layout(self, kernel: str) -> tuple[tuple[int, int], ...]:
        layout, end = [], 0
        for formal in self._signature(kernel)[1]:
            layout.append((aligned(end, formal.align), size_of(formal.by_value or formal.type)))
            end = sum(layout[-1])
        return tuple(layout)

    def program(self, kernel: str) -> Program:
        variables: dict[str, Variable] = {}
        program = Program(self._function(kernel, variables), {}, variables, self.parameter_layout(kernel))
        formals = list(zip(self._signature(kernel)[1], program.parameter_layout, strict=True))
        program.restricted = frozenset(start for each, (start, _) in formals if each.read_only and each.restricted)
        named = ((start, SOURCE_NAME.match(each.name)) for each, (start, _) in formals if each.type == "i64")
        program.pointer_names = {start: name[1] for start, name in named if name}
        unread = _names_in(program.kernel)
        if any(
            each.op is Op.CALL and not isinstance(each.operands[0], Symbol) for each in program.kernel.instructions()
        ):
            unread += self._definitions.keys() - {kernel}  # A pointer from elsewhere could lead to any of them.
        while unread:
            name = unread.pop()
            if name in variables or name in program.callees:
                continue
            if variable := self.variable(name):
                variables[name] = variable
                unread += [value.name for value in variable.contents.values() if isinstance(value, Symbol)]
            elif name in self._definitions:
                program.callees[name] = self._function(name, None)
                unread += _names_in(program.callees[name])
        return program

    def _cursor(self, line: str) -> Cursor:
        return Cursor(line, self._named_type)

    def _signature(self, name: str) -> tuple[Type, list[Formal]]:
        cursor = self._cursor(self._definitions[name].header)
        _, returns, _, _ = cursor.words(), cursor.type(), cursor.take(), cursor.take()
        formals = []
        for _ in cursor.items(")"):
            type_, attributes = cursor.type(), cursor.attributes()
            by_value = attributes.get("byval")
            align = size_of(attributes["align"]) if by_value and "align" in attributes else align_of(by_value or type_)
            promises = "readonly" in attributes, "noalias" in attributes
            formals.append(Formal(name_of(cursor.take()), type_, by_value, align, *promises))
        return returns, formals

    def _function(self, name: str, kernel_variables: dict[str, Variable] | None) -> Function:
        header, body = self._definitions[name]
        returns, formals = self._signature(name)
        reader = InstructionReader(self._named_type, self._definitions, kernel_variables)
        builder = reader.builder
        builder.location = self._debug.location(header)
        lines = [line for line in body.splitlines() if line and not line.lstrip().startswith(("#dbg", ";"))]
        unnamed_entry = str(sum(formal.name.isdigit() for formal in formals))
        builder.blocks.append(Block(_label(lines.pop(0)) if LABEL.match(lines[0]) else unnamed_entry))

        parameters: list[Register] = []
        for formal, (start, _) in zip(formals, self.parameter_layout(name), strict=True):
            passed: list[Value]
            if kernel_variables is None:
                parameters += (fresh := [builder.fresh(scalar) for _, scalar in leaves(formal.type)])
                passed = [*fresh]
            elif formal.by_value:
                passed = [Symbol("i64", PARAMETERS, start)]
            else:
                passed = [Parameter(scalar, start + offset) for offset, scalar in leaves(formal.type)]
            if formal.by_value and not formal.read_only:
                own = reader.local_array(formal.name, size_of(formal.by_value), formal.align)
                builder.move_bytes(own, passed[0], integer(size_of(formal.by_value)), formal.align)
                passed = [own]
            builder.copy(registers(formal.name, formal.type), passed)

        for line in lines:
            if LABEL.match(line):
                builder.blocks.append(Block(_label(line)))
                continue
            builder.location = self._debug.location(line) or builder.location
            builder.memory_path = self._debug.memory_path(line)
            try:
                reader.read(line)
            except Unsupported as error:
                raise Unsupported(str(error), builder.location) from None
        return Function(name, tuple(parameters), tuple(scalar for _, scalar in leaves(returns)), builder.blocks)


def _label(line: str) -> str:
    return name_of(LABEL.findall(line)[0])


def _names_in(function: Function) -> list[str]:
    return [value.name for each in function.instructions() for value in each.operands if isinstance(value, Symbol)]
