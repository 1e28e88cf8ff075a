"""Finds the accesses through which threads take turns: retried updates, locks and flags.

native/handover.h follows them as they run, and `device/contention.py` turns that into a time.
"""

from collections.abc import Iterable

from gputui.executor.abi import Role
from gputui.executor.traits import inputs_of
from gputui.ir.code import Constant, Function, Instruction, Value
from gputui.ir.operations import Atomic, Op

ACCUMULATING = (Op.ADD, Op.SUB, Op.MUL, Op.XOR, Op.FADD, Op.FSUB, Op.FMUL, Op.FMA, Op.FDIV)


def roles(kernel: Function, polled: Iterable[Instruction]) -> dict[Instruction, int]:
    """`polled` are the reads that loops wait on. The optimiser may have copied a loop's first one out of it."""
    definitions = kernel.definitions()
    waiting = {_origin(each): _role(each, definitions) for each in polled if each.op is Op.ATOMIC or each.is_volatile}
    if not any(waiting.values()):
        return {}
    return {
        each: waiting.get(_origin(each), Role.NO_ROLE if each.op is Op.LOAD else Role.SIGNALS)
        for each in kernel.instructions()
        if each.op is Op.ATOMIC or each.is_volatile
    }


def _origin(access: Instruction) -> tuple[object, ...]:
    """A lock may be taken and released on one line, but with different constants."""
    new_value = access.operands[-1]
    return access.op, access.variant, access.location, new_value if isinstance(new_value, Constant) else None


def _role(read: Instruction, definitions: dict[Value, Instruction]) -> int:
    address, *values = read.operands
    if read.variant is Atomic.XCHG or (read.variant is Atomic.CAS and isinstance(values[0], Constant)):
        return int(Role.LOCKS)
    if read.variant is Atomic.CAS:
        steps = inputs_of(values[1:], definitions)
        accumulates = any(each.op in ACCUMULATING and read in inputs_of(each.operands, definitions) for each in steps)
        return int(Role.UPDATES_BY_RETRY if accumulates else Role.KEEPS_EXTREME)
    looks_back = any(each.op is Op.PHI for each in inputs_of([address], definitions))
    return int(Role.NO_ROLE if looks_back else Role.WAITS)
