"""What can be told about a kernel's use of memory without running it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from gputui.executor.memory import SHARED_WINDOW
from gputui.ir.code import PARAMETERS, Block, Instruction, Parameter, Program, Register, Symbol, Value, as_integer
from gputui.ir.flow import Loop, flatten
from gputui.ir.operations import ACCESSES, CLOCKS, Atomic, Modifier, Op

COMBINING = {Atomic[name] for name in ("ADD", "SUB", "AND", "OR", "XOR", "MIN", "MAX", "UMIN", "UMAX")}
Root = Parameter | Symbol
WRITES = (Op.STORE, Op.ATOMIC, Op.MEMMOVE, Op.MEMSET)
ADDRESS_SOURCES = {Op.INDEX: slice(1), Op.OFFSET: slice(1), Op.PHI: slice(None), Op.SELECT: slice(1, None)}
POINTER_ARITHMETIC = ADDRESS_SOURCES | {Op.ADD: slice(None), Op.SUB: slice(1), Op.AND: slice(1)}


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
                kinds = {_space_of(root, named) for root in sources}
                found[instruction] = kinds.pop() if len(kinds) == 1 else "global"
    return found


def _space_of(root: Value, named: dict[str, str]) -> str:
    if isinstance(root, Symbol):
        return named.get(root.name, "global")
    return "shared" if (as_integer(root) or 0) >> 32 == SHARED_WINDOW >> 32 else "global"  # As inline PTX names it.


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
    """Those of memory that is never written, by `__ldg` or a `__restrict__` pointer. They may move above a store."""
    definitions = program.kernel.definitions()
    return {
        each
        for each in program.kernel.instructions()
        if each.op is Op.LOAD
        and (
            Modifier.READ_ONLY in each.modifiers
            or all(
                isinstance(root, Parameter) and root.offset in program.restricted
                for root in roots(each.operands[0], definitions)
            )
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
    if instruction.op is not Op.ATOMIC or instruction.variant not in COMBINING:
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
    for loop in loops_in(nodes):
        inside = [each for block in flatten(loop.body) for each in block.instructions]
        effects = [each for each in inside if each.op is not Op.BR and (each.has_effect or each.op is Op.LOAD)]
        if effects and all(each.op in CLOCKS for each in effects) and steering(effects, inside):
            found.add(loop)
    return found


def blocks_interact(program: Program, space_of: dict[Instruction, str]) -> bool:
    """Whether the order in which blocks run could show in a correct kernel's results."""
    return any(
        (_polls(instruction) and space_of.get(instruction) == "global") or instruction.op.spec.orders_blocks
        for instruction in program.instructions()
    )


def origins(address: Value, definitions: dict[Value, Instruction]) -> set[Root | None]:
    """The parameters and variables that an address comes from. None stands for a pointer that was loaded."""
    found: set[Root | None] = set()
    for root in roots(address, definitions, POINTER_ARITHMETIC):
        if isinstance(root, Parameter | Symbol):
            found.add(root if isinstance(root, Parameter) else Symbol(root.type, root.name))
        elif isinstance(root, Register) and (root not in definitions or definitions[root].op is Op.LOAD):
            found.add(None)
    return found


def written_roots(program: Program) -> set[Root | None]:
    definitions = {value: each for function in program.functions() for value, each in function.definitions().items()}
    writes = (each for each in program.instructions() if each.op in WRITES)
    return (
        {None}
        if program.callees
        else set().union(*(origins(each.operands[0], definitions) or {None} for each in writes))
    )


def combinable_roots(program: Program, space_of: dict[Instruction, str]) -> set[Root]:
    """Empty unless integer atomics, whose old values go unused, are all that ties its blocks together."""
    instructions, definitions = list(program.instructions()), program.kernel.definitions()
    if program.callees or not any(each.op is Op.ATOMIC for each in instructions):
        return set()
    used = {operand for each in instructions for operand in each.operands}
    uses: dict[Root | None, set[object]] = defaultdict(set)
    for each in instructions:
        if each.op.spec.orders_blocks or each.op in (Op.MEMMOVE, Op.MEMSET):
            return set()
        if space_of.get(each) != "global":
            continue
        commutes = each.variant in COMBINING and each.results[0].type in ("i32", "i64") and each.results[0] not in used
        if _polls(each) and not commutes:
            return set()
        for root in origins(each.operands[0], definitions) or {None}:
            uses[root].add((each.variant, each.results[0].type) if commutes else None)
    atomic = {root for root, ways in uses.items() if root and ways != {None}}
    return atomic if None not in uses and all(len(uses[root]) == 1 for root in atomic) else set()


def _polls(instruction: Instruction) -> bool:
    return instruction.op is Op.ATOMIC or instruction.is_volatile


def polling_loops(nodes: list[Block | Loop]) -> dict[Loop, list[Instruction]]:
    """Loops that may be waiting, or have no way out, with the fresh reads that they branch on."""
    found = {}
    for loop in loops_in(nodes):
        blocks = list(flatten(loop.body))
        inside = [instruction for block in blocks for instruction in block.instructions]
        fenced = any(instruction.op in (Op.BLOCK_FENCE, Op.FENCE, Op.SLEEP) for instruction in inside)
        fresh = [each for each in inside if _polls(each) or (fenced and each.op is Op.LOAD)]
        closed = {label for block in blocks for label in block.successors} <= {block.label for block in blocks}
        if (polled := steering(fresh, inside)) or closed:
            found[loop] = polled
    return found


def waits_on_clock(loop: Loop) -> bool:
    inside = [instruction for block in flatten(loop.body) for instruction in block.instructions]
    return bool(steering([each for each in inside if each.op in CLOCKS], inside))


def steering(sources: list[Instruction], among: list[Instruction]) -> list[Instruction]:
    """Those of `sources` on which a branch depends."""
    conditions = [operand for each in among if each.op is Op.BR and sources for operand in each.operands]
    inputs = inputs_of(conditions, {result: each for each in among for result in each.results} if conditions else {})
    return [each for each in sources if each in inputs]


def inputs_of(values: Iterable[Value], definitions: dict[Value, Instruction]) -> set[Instruction]:
    """The instructions from whose results `values` are computed."""
    found, unvisited = set(), list(values)
    while unvisited:
        if (definition := definitions.get(unvisited.pop())) and definition not in found:
            found.add(definition)
            unvisited += definition.operands
    return found


def index_arithmetic(program: Program) -> set[Instruction]:
    """The sums and products of `int`s from which addresses are computed."""
    addresses = (each.operands[0] for each in program.kernel.instructions() if each.op in ACCESSES)
    return {
        each
        for each in inputs_of(addresses, program.kernel.definitions())
        if each.op in (Op.ADD, Op.SUB, Op.MUL)
        and Modifier.NO_SIGNED_WRAP in each.modifiers
        and each.results[0].type == "i32"
    }


def loops_in(nodes: list[Block | Loop]) -> Iterator[Loop]:
    for node in nodes:
        if isinstance(node, Loop):
            yield node
            yield from loops_in(node.body)
