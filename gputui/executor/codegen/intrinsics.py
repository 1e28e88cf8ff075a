"""Widens the calls that make a kernel a CUDA kernel: thread indices, barriers, warp operations and printf."""

from collections.abc import Callable
from typing import Any

from gputui.executor import abi
from gputui.executor.codegen.arithmetic import Widener
from gputui.executor.codegen.emitter import LANE_NUMBERS, WARP, Code, Emitter, splat, vector, word
from gputui.ir.code import FLOAT_BITS, Instruction, Register, Unsupported, bytes_of
from gputui.ir.matrices import Product, Rearrangement
from gputui.ir.operations import Axis, Lanes, Op, SourceVariable, Vote
from gputui.profile.constants import WARP_SIZE

AXES = {Axis.X: 0, Axis.Y: 1, Axis.Z: 2}
LANE_MASKS: dict[Lanes, Callable[[int], int]] = {
    Lanes.EQ: lambda bit: bit,
    Lanes.LT: lambda bit: bit - 1,
    Lanes.LE: lambda bit: 2 * bit - 1,
    Lanes.GT: lambda bit: -2 * bit,
    Lanes.GE: lambda bit: -bit,
}


def gate(e: Emitter, instruction: Instruction, pending: Code, can_wait: bool) -> Code:
    """The lanes that may go on into a block that begins with `instruction`."""
    op = instruction.op
    if op.spec.waits_for == "warp":
        call = abi.WarpCall["_".join(each.name for each in (op, instruction.variant) if each)]
        values = e.values(instruction)
        if op is Op.MATCH:
            values.append(e.binary("lshr", e.resize(values[1], "i64"), 32))
        site, arguments = e.site(instruction), e.spill(0, *(e.to_words(value, "i32") for value in values))
        return e.native("warp_gate", WARP, site, pending, word(call), arguments, word(can_wait), returns="i32")
    if not can_wait:
        raise Unsupported("a barrier in a function that is recursive or called through a pointer", instruction.location)
    if op is Op.TILE_BARRIER:
        return e.native("tile_gate", WARP, pending, e.spill(0, *e.values(instruction)), returns="i32")
    if op is Op.NAMED_BARRIER:
        return e.native("named_gate", WARP, pending, e.spill(0, *e.values(instruction)), returns="i32")
    if op is Op.CHILD_BARRIER:
        return e.native("child_gate", WARP, pending, returns="i32")
    votes = e.bits(e.value(instruction.operands[-1])) if instruction.results else word(0)
    whole_grid = word(op is Op.GRID_BARRIER)
    return e.native("barrier_gate", WARP, e.site(instruction), pending, votes, whole_grid, returns="i32")


def _thread_index(e: Emitter, instruction: Instruction) -> list[Code]:
    return [e.load(vector("i32"), e.field(abi.Warp, "thread", 4 * WARP_SIZE * AXES[instruction.variant_as(Axis)]))]


def _lane_mask(e: Emitter, instruction: Instruction) -> list[Code]:
    masks = (LANE_MASKS[instruction.variant_as(Lanes)](1 << lane) % (1 << WARP_SIZE) for lane in range(WARP_SIZE))
    return [Code(vector("i32"), f"<{', '.join(f'i32 {mask}' for mask in masks)}>")]


def _from_field(struct: Any, name: str, convert: Callable[[Emitter, Code], Code] = lambda e, value: value) -> Widener:
    """For a special register that is the same in all lanes."""

    def widen(e: Emitter, instruction: Instruction) -> list[Code]:
        offset = 8 * AXES[instruction.variant_as(Axis)] if instruction.variant else 0
        scalar = convert(e, e.load("i64", e.field(struct, name, offset)))
        return [e.broadcast(e.resize(scalar, instruction.results[0].type))]

    return widen


def _nanoseconds(e: Emitter, cycles: Code) -> Code:
    return e.binary("udiv", e.binary("mul", cycles, 1000), e.unit.device.mhz)


def _barrier_vote(e: Emitter, instruction: Instruction) -> list[Code]:
    votes, voters = (e.load("i32", e.field(abi.Block, name)) for name in ("released_votes", "released"))
    answers = {Vote.COUNT: votes, Vote.ALL: e.binary("icmp eq", votes, voters), Vote.ANY: e.binary("icmp ne", votes, 0)}
    return [e.broadcast(answers[instruction.variant_as(Vote)])]


def _warp_call(e: Emitter, instruction: Instruction) -> list[Code]:
    """The gate has left the results. `match.all` also says whether its result is a mask."""
    results, types = e.load(vector("i32"), e.field(abi.Warp, "results")), [each.type for each in instruction.results]
    return [e.binary("icmp ne", results, 0) if type_ == "i1" else e.from_words(results, type_) for type_ in types]


def _multiply(e: Emitter, instruction: Instruction) -> list[Code]:
    product, values = instruction.variant_as(Product), e.values(instruction)
    in_a, in_b = product.registers
    a, b, c = values[:in_a], values[in_a : in_a + in_b], values[in_a + in_b :]
    shape = product.rows, product.depth, *(each.value for each in (product.d, product.a, product.b, product.c))
    matrices = e.spill(0, *a), e.spill(1, *b), e.spill(2, *c), e.spill(3)
    e.native("mma", WARP, e.site(instruction), e.mask, *map(word, shape), *matrices)
    return _unspilled(e, matrices[-1], instruction.results)


def _rearrange(e: Emitter, instruction: Instruction) -> list[Code]:
    move, matrices, transposes = instruction.variant_as(Rearrangement)
    how = map(word, (abi.Move[move.upper()], matrices, transposes))
    e.native("rearrange", *how, e.spill(0, *e.values(instruction)), e.spill(1))
    return _unspilled(e, e.spill(1), instruction.results)


def _unspilled(e: Emitter, slot: Code, results: tuple[Register, ...]) -> list[Code]:
    return [
        e.load(vector(each.type), e.at(slot, n * WARP_SIZE * bytes_of(each.type))) for n, each in enumerate(results)
    ]


def _follow_copies(e: Emitter, instruction: Instruction) -> list[Code]:
    """Copies are made at once, so only the checker cares."""
    if e.unit.checking:
        groups = [e.spill(0, *e.values(instruction))] if instruction.operands else []
        e.native(instruction.op.name.lower(), WARP, *groups)
    return []


def _sleep(e: Emitter, instruction: Instruction) -> list[Code]:
    asked = e.select(e.truths(e.mask), e.value(instruction.operands[0]), splat("i32", 0))
    ns = e.resize(e.intrinsic("vector.reduce.umax", "i32", asked), "i64")
    idle(e, e.binary("udiv", e.binary("mul", ns, e.unit.device.mhz), 1000))
    return []


def idle(e: Emitter, cycles: Code) -> None:
    e.increase(e.field(abi.Warp, "cycles"), cycles)
    e.increase(e.field(abi.Worker, "idle_cycles"), cycles)


def _service(e: Emitter, instruction: Instruction) -> list[Code]:
    first, *second = (e.resize(value, "i64") for value in e.values(instruction))
    service, site = word(abi.Service[instruction.op.name]), e.site(instruction)
    e.native("serve", WARP, service, site, e.mask, e.spill(0, first), e.spill(1, *second))
    return [e.resize(e.load(vector("i64"), e.spill(0)), result.type) for result in instruction.results]


def _trap(e: Emitter, instruction: Instruction) -> list[Code]:
    code = e.resize(e.value(instruction.operands[0]), "i64") if instruction.operands else splat("i64", 0)
    e.native("fault", WARP, word(abi.FaultKind.TRAP), e.site(instruction), e.mask, e.spill(0, code))
    return []


def _fence(e: Emitter, instruction: Instruction) -> list[Code]:
    e.native("fence", WARP, word(instruction.op is Op.FENCE))
    return []


def _report(function: str) -> Widener:
    """For a native function that takes four operands, in two pairs."""

    def widen(e: Emitter, instruction: Instruction) -> list[Code]:
        values = [e.resize(value, "i64") for value in e.values(instruction)]
        e.native(function, WARP, e.site(instruction), e.mask, e.spill(0, *values[:2]), e.spill(1, *values[2:]))
        return []

    return widen


def note_wrapping(e: Emitter, instruction: Instruction) -> None:
    """For the checker, after a step of index arithmetic that C says must not overflow."""
    name, pair = f"s{instruction.op.name.lower()}.with.overflow", f"{{{vector('i32')}, {vector('i1')}}}"
    overflows = e.let(vector("i1"), f"extractvalue {e.intrinsic(name, pair, *e.values(instruction))}, 1")
    lanes, wrapped, site = (
        e.binary("and", e.bits(overflows), e.mask),
        e.field(abi.Warp, "wrapped"),
        e.field(abi.Warp, "wrapped_site"),
    )
    e.store(e.binary("or", e.load("i32", wrapped), lanes), wrapped)
    e.store(e.select(e.binary("icmp ne", lanes, 0), e.site(instruction), e.load("i32", site)), site)


def _assignment(e: Emitter, instruction: Instruction) -> list[Code]:
    (value,) = e.values(instruction)
    signed = instruction.variant_as(SourceVariable).kind == "i"
    wide = e.cast("fpext", value, "double") if value.element in FLOAT_BITS else e.resize(value, "i64", signed)
    e.native("step", WARP, e.site(instruction), e.mask, e.spill(0, wide))
    return []


WIDENERS: dict[Op, Widener] = {
    Op.THREAD_INDEX: _thread_index,
    Op.BLOCK_INDEX: _from_field(abi.Block, "index"),
    Op.BLOCK_SIZE: _from_field(abi.Launch, "block"),
    Op.GRID_SIZE: _from_field(abi.Launch, "grid"),
    Op.LANE_ID: lambda e, instruction: [LANE_NUMBERS],
    Op.LANE_MASK: _lane_mask,
    Op.WARP_ID: _from_field(abi.Warp, "number"),
    Op.SM_ID: _from_field(abi.Block, "number", lambda e, block: e.binary("urem", block, e.unit.device.sms)),
    Op.SM_COUNT: lambda e, instruction: [splat("i32", e.unit.device.sms)],
    Op.WARP_SIZE: lambda e, instruction: [splat("i32", WARP_SIZE)],
    Op.DYNAMIC_SHARED: _from_field(abi.Launch, "dynamic_shared"),
    Op.CLOCK: _from_field(abi.Warp, "cycles"),
    Op.GLOBAL_TIMER: _from_field(abi.Warp, "cycles", _nanoseconds),
    **{op: lambda e, instruction: [] for op in Op if op.spec.waits_for},  # The gate does their work.
    **dict.fromkeys((Op.ASYNC_COMMIT, Op.ASYNC_WAIT), _follow_copies),
    Op.MMA: _multiply,
    Op.REARRANGE: _rearrange,
    Op.BARRIER_VOTE: _barrier_vote,
    **dict.fromkeys((Op.SHUFFLE, Op.VOTE, Op.MATCH, Op.REDUCE), _warp_call),
    Op.ACTIVE_MASK: lambda e, instruction: [e.broadcast(e.mask)],
    **dict.fromkeys((Op.BLOCK_FENCE, Op.FENCE), _fence),
    Op.SLEEP: _sleep,
    **dict.fromkeys((Op.PRINT, Op.MALLOC, Op.FREE, Op.DEVICE_CALL), _service),
    Op.TRAP: _trap,
    Op.ASSERT_FAILED: _report("assert_failed"),
    Op.OUT_OF_BOUNDS: _report("out_of_bounds"),
    Op.ASSIGNMENT: _assignment,
}
