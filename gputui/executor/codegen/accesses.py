"""Widens loads, stores and atomics into calls of the native code that checks and counts them."""

from gputui.executor import abi
from gputui.executor.codegen import inline_accesses
from gputui.executor.codegen.arithmetic import Widener
from gputui.executor.codegen.emitter import WARP, Code, Emitter, vector, word
from gputui.executor.layout import STACK
from gputui.ir.code import Instruction, as_integer, bytes_of
from gputui.ir.operations import MATRIX_LANES, Atomic, Op
from gputui.profile.constants import WARP_SIZE

STACK_ALIGN = 16


def _lanes(e: Emitter, access: Instruction) -> Code:
    return e.binary("and", e.mask, MATRIX_LANES[access.modifiers]) if access.modifiers in MATRIX_LANES else e.mask


def _load(e: Emitter, instruction: Instruction) -> list[Code]:
    results, width = instruction.results, bytes_of(instruction.results[0].type)
    site, values = e.site(instruction, abi.Access.LOAD, width, len(results)), e.spill(1)

    def call(address: Code) -> None:
        e.native(f"load_{width}", WARP, site, e.spill(0, address), _lanes(e, instruction), values)

    if inline_accesses.is_inlined(e, instruction):
        return inline_accesses.load(e, instruction, site, call)
    call(*e.values(instruction))
    return [e.load(vector(result.type), e.at(values, part * WARP_SIZE * width)) for part, result in enumerate(results)]


def _store(e: Emitter, instruction: Instruction) -> list[Code]:
    address, *values = e.values(instruction)
    width = bytes_of(values[0].element)
    site = e.site(instruction, abi.Access.STORE, width, len(values))

    def call(address: Code) -> None:
        e.native(f"store_{width}", WARP, site, e.spill(0, address), _lanes(e, instruction), e.spill(1, *values))

    if inline_accesses.is_inlined(e, instruction):
        inline_accesses.store(e, instruction, site, values, call)
    else:
        call(address)
    return []


def _atomic(e: Emitter, instruction: Instruction) -> list[Code]:
    type_, operation = instruction.results[0].type, abi.Atomic[instruction.variant_as(Atomic).name]
    address, *operands = e.values(instruction)
    slots = [e.spill(slot, e.to_words(operand, "i64")) for slot, operand in enumerate(operands, 1)]
    site = e.site(instruction, abi.Access.ATOMIC, bytes_of(type_))
    e.native("atomic", WARP, site, e.spill(0, address), e.mask, word(operation), slots[0], slots[-1])
    return [e.from_words(e.load(vector("i64"), slots[0]), type_)]


def _move_bytes(e: Emitter, instruction: Instruction) -> list[Code]:
    in_words = instruction.align >= 4 and (as_integer(instruction.operands[2]) or 1) % 4 == 0
    site = e.site(instruction, abi.Access.LOAD, 4 if in_words else 1)
    e.site(instruction, abi.Access.STORE, 4 if in_words else 1)
    slots = [e.spill(slot, e.resize(value, "i64")) for slot, value in enumerate(e.values(instruction))]
    e.native("move", WARP, site, *slots, e.mask, word(instruction.op is Op.MEMSET))
    return []


def _stack(e: Emitter, instruction: Instruction) -> list[Code]:
    offset, size = e.stack_size, as_integer(instruction.operands[0]) or 0
    e.stack_size += size + -size % STACK_ALIGN
    top = e.broadcast(e.load("i64", e.field(abi.Warp, "stack")))
    return [e.binary("add", top, e.unit.addresses[STACK] + offset)]


WIDENERS: dict[Op, Widener] = {
    Op.LOAD: _load,
    Op.STORE: _store,
    Op.ATOMIC: _atomic,
    Op.STACK: _stack,
    Op.MEMMOVE: _move_bytes,
    Op.MEMSET: _move_bytes,
}
