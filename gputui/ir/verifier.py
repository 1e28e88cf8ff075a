"""Says what kernel IR is legal, so that a pass that breaks it is caught before the code runs."""

from collections import Counter, defaultdict

from gputui.ir.code import Function, Register
from gputui.ir.operations import TERMINATORS, Op
from gputui.ir.printer import format_instruction


class InvalidIR(Exception):
    """A fault in gputui, never in the user's program."""


def verify(function: Function) -> None:
    definitions = Counter(
        [*function.parameters, *(value for each in function.instructions() for value in each.results)]
    )
    labels = {block.label for block in function.blocks}
    predecessors = defaultdict(set)
    for block in function.blocks:
        for label in block.successors:
            predecessors[label].add(block.label)
    for block in function.blocks:
        for each in block.instructions:
            spec, used = each.op.spec, [value for value in each.operands if isinstance(value, Register)]
            rules = {
                "has the wrong number of operands": spec.operands in (None, len(each.operands)),
                "has the wrong variant": isinstance(each.variant, spec.variant or type(None)),
                "uses a register that nothing defines": all(map(definitions.__contains__, used)),
                "defines a register again": all(definitions[result] == 1 for result in each.results),
                "ends a block too soon, or fails to": (each.op in TERMINATORS) == (each is block.instructions[-1]),
                "names an unknown block": labels.issuperset(each.labels),
                "misses a way into its block": each.op is not Op.PHI or predecessors[block.label] <= set(each.labels),
            }
            if broken := [rule for rule, holds in rules.items() if not holds]:
                raise InvalidIR(f"In {function.name}, `{format_instruction(each)}` {broken[0]}.")
