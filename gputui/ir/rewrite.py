"""The last rewrites that a GPU's own compiler makes: folding copies and fusing multiply-adds."""

from collections import Counter

from gputui.ir.addresses import Addresses, share_bases, widen_accesses
from gputui.ir.code import PARAMETERS, Constant, Function, Instruction, Parameter, Symbol, Value, Variable, as_integer
from gputui.ir.operations import Modifier, Op
from gputui.ir.syntax import moved

Definitions = dict[Value, Instruction]


def rewrite(function: Function, variables: dict[str, Variable], debug_build: bool) -> None:
    fold_copies(function)
    remove_dead(function, keep_loads=debug_build)
    fuse_multiply_adds(function)
    if not debug_build:
        addresses = Addresses(function, variables)
        for block in function.blocks:
            widen_accesses(block, addresses)
            share_bases(block, addresses)
    remove_dead(function, keep_loads=debug_build)


def fold_copies(function: Function) -> None:
    """Also folds constant addresses, and reads of a struct that was passed by value."""
    same: dict[Value, Value] = {}

    def resolve(value: Value) -> Value:
        while value in same:
            value = same[value]
        return value

    known = -1
    while known != len(same):
        known = len(same)
        for instruction in function.instructions():
            instruction.operands = tuple(map(resolve, instruction.operands))
            folded = _folded(instruction)
            if folded and resolve(folded) != instruction.results[0]:
                same[instruction.results[0]] = folded


def _folded(instruction: Instruction) -> Value | None:
    op, operands = instruction.op, instruction.operands
    if op is Op.COPY:
        return operands[0]
    if op is Op.SELECT and isinstance(operands[0], Constant):
        return operands[1 if as_integer(operands[0]) else 2]
    if op is Op.OFFSET and isinstance(operands[0], Symbol | Constant):
        return moved(operands[0], as_integer(operands[1]) or 0)
    if op is Op.LOAD and len(instruction.results) == 1 and isinstance(source := operands[0], Symbol):
        return Parameter(instruction.results[0].type, source.offset) if source.name == PARAMETERS else None
    return None


def remove_dead(function: Function, keep_loads: bool) -> None:
    definitions = function.definitions()
    unvisited = [each for each in function.instructions() if each.has_effect or (keep_loads and each.op is Op.LOAD)]
    live = set(unvisited)
    while unvisited:
        for operand in unvisited.pop().operands:
            if (definition := definitions.get(operand)) and definition not in live:
                live.add(definition)
                unvisited.append(definition)
    for block in function.blocks:
        block.instructions = [instruction for instruction in block.instructions if instruction in live]


def fuse_multiply_adds(function: Function) -> None:
    """The modifiers of the `fma` say which of the product and the addend is negated, which costs a GPU nothing."""
    uses = Counter(operand for instruction in function.instructions() for operand in instruction.operands)
    for block in function.blocks:
        products: Definitions = {}
        for instruction in block.instructions:
            if Modifier.CONTRACT not in instruction.modifiers:
                continue
            if instruction.op is Op.FMUL:
                products[instruction.results[0]] = instruction
            sides = [side for side, operand in enumerate(instruction.operands) if operand in products]
            if instruction.op in (Op.FADD, Op.FSUB) and sides:
                side = min(sides, key=lambda side: uses[instruction.operands[side]])
                negated = (Modifier.NEGATE_ADDEND, Modifier.NEGATE_PRODUCT)[side]
                factors = products[instruction.operands[side]].operands
                instruction.modifiers = negated if instruction.op is Op.FSUB else Modifier.NONE
                instruction.op = Op.FMA
                instruction.operands = (*factors, instruction.operands[1 - side])
