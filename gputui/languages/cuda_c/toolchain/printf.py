"""Checks each `printf` in device code. Its arguments are packed as a struct, so a wrong size spoils the rest."""

import re
import struct
from collections.abc import Iterator

from gputui.executor.formatting import CONVERSION, MOST_ARGUMENTS, code_of
from gputui.ir.debuginfo import DebugInfo
from gputui.ir.syntax import name_of, unescape
from gputui.ir.text import NAME, ModuleText
from gputui.kinds import Kind
from gputui.ownership import is_toolchain
from gputui.problem import Place, Problem

CALL = re.compile(rf"^.*call i32 @vprintf\(ptr [^@\n]*(@{NAME}).*, ptr (%{NAME})\).*$", re.MULTILINE)
ARGUMENTS = {
    "i32": (4, "an int", "%d"),
    "i64": (8, "a 64-bit integer", "%lld"),
    "double": (8, "a float or a double", "%f"),
}
POINTER = 8, "a pointer", "%p"


def printf_warnings(ir: str) -> Iterator[Problem]:
    if "@vprintf" not in ir:
        return
    module = ModuleText(ir)
    debug = DebugInfo(module.nodes, is_toolchain)
    for _, body in module.functions.values():
        for call in CALL.finditer(body):
            text = re.search(r'c"[^"]*"', module.variables.get(name_of(call[1]), ""))
            packed = re.search(rf"{re.escape(call[2])} = alloca (%{NAME})", body)
            if text and packed and (location := debug.location(call[0])):
                types = module.types[packed[1]].strip("{ }").split(", ")
                if words := _mistake(unescape(text[0]), types):
                    yield Problem(Kind.COMPILE_WARNING, *words, (Place(*location),), "warning")


def _mistake(template: bytes, types: list[str]) -> tuple[str, str] | None:
    """A message and its advice, if the output would be wrong."""
    if len(types) > MOST_ARGUMENTS:
        message = (
            f"This printf has {len(types)} values, and a kernel's takes {MOST_ARGUMENTS}. "
            "A GPU prints junk for the rest."
        )
        return message, "Split it into several calls."
    conversions = [each for each in CONVERSION.finditer(template) if each[5] != b"%"]
    if any(b"*" in each[0] for each in conversions):
        return (
            "A kernel's printf cannot take a width or a precision from an argument, with *.",
            "Write the number in the format.",
        )
    read_at = packed_at = 0
    suspect = None
    for number, (conversion, type_) in enumerate(zip(conversions, types, strict=False), 1):
        code, (size, what, right) = code_of(conversion[4], conversion[5]), ARGUMENTS.get(type_, POINTER)
        read_size = struct.calcsize(f"<{code}")
        read_at, packed_at = read_at + -read_at % read_size, packed_at + -packed_at % size
        if read_size != size or (code == "d") != (type_ == "double"):
            message = f"Value {number} of this printf is {what}, but its format is {conversion[0].decode()}."
            suspect = suspect or (
                f"{message} In a kernel that prints junk, and can shift later values.",
                f"Use {right}, or cast the value.",
            )
        if read_at != packed_at or read_size > size or (code == "d") != (type_ == "double"):
            return suspect
        read_at, packed_at = read_at + read_size, packed_at + size
    return None
