"""What can be told about a kernel's use of memory without running it."""

from collections import defaultdict
from collections.abc import Iterator

from gputui.ir.code import PARAMETERS, Block, Instruction, Parameter, Program, Register, Symbol, Value, as_integer
from gputui.ir.flow import Loop, flatten
from gputui.ir.operations import ACCESSES, CLOCKS, Atomic, Op

COMBINING = {Atomic[name] for name in ("ADD", "SUB", "AND", "OR", "XOR", "MIN", "MAX", "UMIN", "UMAX")}
ADDRESS_SOURCES = {Op.INDEX: slice(1), Op.OFFSET: slice(1), Op.PHI: slice(None), Op.SELECT: slice(1, None)}


def spaces(program: Program) -> dict[Instruction, str]:
    """The memory that each access goes to: `shared`, `local` or `constant` where that is certain, else `global`."""
    named = {name: variable.space.removeprefix("dynamic ") for name, variable in program.variables.items()}
    named[PARAMETERS] = "constant"
    found = {}
    for function in program.functions():
        definitions = function.definitions()
        for instruction in function.instructions():
            if instruction.op in ACCESSES:
                sources = roots(instruction.operands[0], definitions)
                kinds = {named.get(root.name, "global") if isinstance(root, Symbol) else "global" for root in sources}
                found[instruction] = kinds.pop() if len(kinds) == 1 else "global"
    return found


def roots(
    address: Value, definitions: dict[Value, Instruction], through: dict[Op, slice] = ADDRESS_SOURCES
) -> Iterator[Value]:
    seen, unvisited = {address}, [address]
    while unvisited:
        value = unvisited.pop()
        definition = definitions.get(value)
        if definition is None or definition.op not in through:
            yield value
            continue
        sources = set(definition.operands[through[definition.op]]) - seen
        seen |= sources
        unvisited += sources


def unaliased_loads(program: Program) -> set[Instruction]:
    """Those that may be moved above a store, since they read through a `__restrict__` pointer that is never written."""
    definitions = program.kernel.definitions()
    return {
        each
        for each in program.kernel.instructions()
        if each.op is Op.LOAD
        and all(
            isinstance(root, Parameter) and root.offset in program.restricted
            for root in roots(each.operands[0], definitions)
        )
    }


def constant_operands(program: Program, space_of: dict[Instruction, str]) -> set[Instruction]:
    """Loads of constant memory at a fixed address, which a GPU folds into the instruction that uses them."""
    return {each for each, space in space_of.items() if space == "constant" and isinstance(each.operands[0], Symbol)}


def uniform_values(program: Program, space_of: dict[Instruction, str]) -> set[Value]:
    """The registers that are computed from nothing that differs between a warp's lanes."""
    uniform: set[Value] = {result for each in program.kernel.instructions() for result in each.results}
    users = defaultdict(list)
    varying = []
    for each in program.kernel.instructions():
        for operand in each.operands:
            users[operand].append(each)
        if each.op.spec.varies_by == "lane" or space_of.get(each) == "local":
            varying.append(each)
    while varying:
        for result in uniform.intersection(varying.pop().results):
            uniform.remove(result)
            varying += users[result]
    return uniform


def combines(instruction: Instruction, space_of: dict[Instruction, str], uniform: set[Value]) -> bool:
    """Whether the compiler turns a warp's atomics on one address into one. It does so for integers alone."""
    if instruction.variant not in COMBINING:
        return False
    address, value = instruction.operands
    if space_of[instruction] == "shared" and (instruction.variant, value.type, as_integer(value)) == (
        Atomic.ADD,
        "i32",
        1,
    ):
        return True
    same_address, same_value = (not isinstance(each, Register) or each in uniform for each in (address, value))
    return same_address and (same_value or value.type == "i32")


def clock_spins(nodes: list[Block | Loop]) -> set[Loop]:
    """Loops that do nothing but watch the clock."""
    found = set()
    for loop in _loops(nodes):
        inside = [each for block in flatten(loop.body) for each in block.instructions]
        effects = [each for each in inside if each.op is not Op.BR and (each.has_effect or each.op is Op.LOAD)]
        if effects and all(each.op in CLOCKS for each in effects) and _steers(list(effects), set(inside)):
            found.add(loop)
    return found


def blocks_interact(program: Program, space_of: dict[Instruction, str]) -> bool:
    """Whether the order in which blocks run could show in a correct kernel's results."""
    return any(
        (_polls(instruction) and space_of.get(instruction) == "global") or instruction.op.spec.orders_blocks
        for instruction in program.instructions()
    )


def _polls(instruction: Instruction) -> bool:
    return instruction.op is Op.ATOMIC or instruction.is_volatile


def polling_loops(nodes: list[Block | Loop]) -> set[Loop]:
    """Loops that may be waiting for another thread: they branch on memory that they read afresh, or have no way out."""
    found = set()
    for loop in _loops(nodes):
        blocks = list(flatten(loop.body))
        inside = {instruction for block in blocks for instruction in block.instructions}
        fenced = any(instruction.op in (Op.BLOCK_FENCE, Op.FENCE, Op.SLEEP) for instruction in inside)
        fresh = [each for each in inside if _polls(each) or (fenced and each.op is Op.LOAD)]
        closed = {label for block in blocks for label in block.successors} <= {block.label for block in blocks}
        if closed or _steers(fresh, inside):
            found.add(loop)
    return found


def _steers(sources: list[Instruction], inside: set[Instruction]) -> bool:
    """Whether a branch among `inside` depends on one of `sources`."""
    users = defaultdict(list)
    for instruction in inside if sources else ():
        for operand in instruction.operands:
            users[operand].append(instruction)
    reached = set(sources)
    while sources:
        fed = {user for result in sources.pop().results for user in users[result]} - reached
        reached |= fed
        sources += fed
    return any(instruction.op is Op.BR for instruction in reached)


def _loops(nodes: list[Block | Loop]) -> Iterator[Loop]:
    for node in nodes:
        if isinstance(node, Loop):
            yield node
            yield from _loops(node.body)
