"""Compiles for an Apple laptop, on any computer."""

import struct

import llvmlite.binding as llvm

from gputui.executor import jit

M1 = jit.Processor("arm64-apple-darwin23.0.0", "apple-m1")
MACH_O_ARM64 = b"\xcf\xfa\xed\xfe\x0c\0\0\x01"
SYMBOL_TABLE, EXTERNAL, DEFINED_EXTERNAL = 2, 0x01, 0x0F
MEMORY_ROUTINES = {"memcpy", "memmove", "memset", "bzero"}


def compile_for_m1(ir, speed, optimise=False):
    """The names that the object file defines, and those that the system must supply."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    code = jit.machine_code(ir, jit.machine_for(M1, speed), optimise)
    assert code.startswith(MACH_O_ARM64)
    symbols = list(symbols_of(code))
    return tuple({name for kind, name in symbols if kind == wanted} for wanted in (DEFINED_EXTERNAL, EXTERNAL))


def symbols_of(code):
    at = 32
    while (command := struct.unpack_from("<6I", code, at))[0] != SYMBOL_TABLE:
        at += command[1]
    _, _, table, count, names, _ = command
    for offset, kind in struct.iter_unpack("<IB11x", code[table : table + 16 * count]):
        yield kind, code[names + offset : code.index(0, names + offset)].decode().removeprefix("_")
