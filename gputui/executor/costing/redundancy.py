"""For the advice: the accesses that a kernel's own code shows to be needless, and its products of loaded values."""

from collections import defaultdict
from collections.abc import Iterator

from gputui.executor import traits
from gputui.executor.kernel import Kernel
from gputui.ir.addresses import Addresses
from gputui.ir.code import Block, Instruction, Parameter, Value
from gputui.ir.flow import flatten, schedule
from gputui.ir.operations import Op

Definitions = dict[Value, Instruction]
CHANGES_BY_TURN = (Op.PHI, Op.LOAD)
KEEPS_THE_VALUE = dict.fromkeys((Op.COPY, Op.FPEXT, Op.PHI), slice(None))


def counters_of(kernel: Kernel) -> dict[Instruction, str]:
    """For each such instruction, the field of `Counters` that counts it, once for each warp."""
    definitions = kernel.program.kernel.definitions()
    found = {each: "loaded_products" for each in kernel.program.kernel.instructions() if _is_product(each, definitions)}
    for access in _repeated(kernel) if kernel.is_optimised else ():
        roots = traits.origins(access.operands[0], definitions)
        if access.op is not Op.LOAD:
            found[access] = "repeated_stores"
        elif roots.isdisjoint(kernel.written_roots) and all(isinstance(each, Parameter) for each in roots):
            found[access] = "repeated_loads"
    return found


def _is_product(instruction: Instruction, definitions: Definitions) -> bool:
    factors = (root for each in instruction.operands[:2] for root in traits.roots(each, definitions, KEEPS_THE_VALUE))
    return instruction.op is Op.FMA and all(each in definitions and definitions[each].op is Op.LOAD for each in factors)


def _repeated(kernel: Kernel) -> Iterator[Instruction]:
    """Global accesses to an address that the thread has just used alike, with stores but no other thread in between."""
    function = kernel.program.kernel
    addresses = Addresses(function, kernel.program.variables)

    def accesses(blocks: list[Block]) -> list[Instruction]:
        inside = [each for block in blocks for each in block.instructions]
        if any(each.op.spec.waits_for or each.op.spec.orders_blocks or each.is_volatile for each in inside):
            return []
        found = [each for each in inside if kernel.spaces.get(each) == "global" and not each.in_texture_unit]
        found = [each for each in found if each.op is not Op.ATOMIC]
        return found if any(each.op is Op.STORE for each in found) else []

    for loop in traits.loops_in(schedule(function)):
        blocks = list(flatten(loop.body))
        inside: Definitions = {
            result: each for block in blocks for each in block.instructions for result in each.results
        }
        for access in accesses(blocks):
            if not any(
                each.op in CHANGES_BY_TURN or each.has_effect for each in traits.inputs_of(access.operands[:1], inside)
            ):
                yield access
    for block in function.blocks:  # What is left of a loop that was unrolled.
        alike = defaultdict(list)
        for access in accesses([block]):
            alike[access.op, addresses.split(access.operands[0])].append(access)
        yield from (access for group in alike.values() for access in group[1:])
