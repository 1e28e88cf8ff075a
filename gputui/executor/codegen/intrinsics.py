"""Widens the calls that make a kernel a CUDA kernel: thread indices, barriers, warp operations and printf."""

from collections.abc import Callable
from typing import Any

from gputui.executor import abi
from gputui.executor.codegen.arithmetic import Widener
from gputui.executor.codegen.emitter import LANE_NUMBERS, WARP, Code, Emitter, splat, vector, word
from gputui.ir.code import FLOAT_BITS, Instruction
from gputui.ir.operations import Axis, Lanes, Op, Shuffle, SourceVariable, Vote
from gputui.profile.constants import WARP_SIZE

AXES = {Axis.X: 0, Axis.Y: 1, Axis.Z: 2}
LANE_MASKS: dict[Lanes, Callable[[int], int]] = {
    Lanes.EQ: lambda bit: bit,
    Lanes.LT: lambda bit: bit - 1,
    Lanes.LE: lambda bit: 2 * bit - 1,
    Lanes.GT: lambda bit: -2 * bit,
    Lanes.GE: lambda bit: -bit,
}


def gate(e: Emitter, instruction: Instruction, pending: Code) -> Code:
    """The lanes that may go on into a block that begins with `instruction`."""
    if instruction.op.spec.waits_for != "warp":
        votes = e.bits(e.value(instruction.operands[-1])) if instruction.results else word(0)
        whole_grid = word(instruction.op is Op.GRID_BARRIER)
        return e.native("barrier_gate", WARP, e.site(instruction), pending, votes, whole_grid, returns="i32")
    members = e.spill(0, e.value(instruction.operands[0]))
    return e.native("warp_gate", WARP, e.site(instruction), pending, members, returns="i32")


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


def _shuffle(e: Emitter, instruction: Instruction) -> list[Code]:
    mode = word(abi.Shuffle[instruction.variant_as(Shuffle).name])
    slots = [e.spill(slot, value) for slot, value in enumerate(e.values(instruction))]
    e.native("shuffle", WARP, e.site(instruction), e.mask, mode, *slots, e.spill(4))
    return [e.load(vector(instruction.results[0].type), e.spill(4))]


def _vote(e: Emitter, instruction: Instruction) -> list[Code]:
    members, truths = e.values(instruction)
    voters = e.binary("and", members, e.broadcast(e.mask))
    ballot = e.binary("and", voters, e.broadcast(e.bits(truths)))
    everyone, anyone = e.binary("icmp eq", ballot, voters), e.binary("icmp ne", ballot, 0)
    uniform = e.binary("icmp eq", everyone, anyone)
    answers = {Vote.BALLOT: ballot, Vote.ALL: everyone, Vote.ANY: anyone, Vote.UNI: uniform}
    return [answers[instruction.variant_as(Vote)]]


def _match(e: Emitter, instruction: Instruction) -> list[Code]:
    members, value = e.values(instruction)
    e.native("match", e.mask, e.spill(0, members), e.spill(1, e.resize(value, "i64")), e.spill(2))
    peers = e.load(vector("i32"), e.spill(2))
    if instruction.variant is Vote.ANY:
        return [peers]
    agreed = e.binary("icmp eq", peers, e.binary("and", members, e.broadcast(e.mask)))
    return [e.select(agreed, peers, splat("i32", 0)), agreed]


def _sleep(e: Emitter, instruction: Instruction) -> list[Code]:
    asked = e.select(e.truths(e.mask), e.value(instruction.operands[0]), splat("i32", 0))
    ns = e.resize(e.intrinsic("vector.reduce.umax", "i32", asked), "i64")
    idle(e, e.binary("udiv", e.binary("mul", ns, e.unit.device.mhz), 1000))
    return []


def idle(e: Emitter, cycles: Code) -> None:
    e.increase(e.field(abi.Warp, "cycles"), cycles)
    e.increase(e.field(abi.Worker, "idle_cycles"), cycles)


def _print(e: Emitter, instruction: Instruction) -> list[Code]:
    e.native("print", WARP, e.mask, *(e.spill(slot, value) for slot, value in enumerate(e.values(instruction))))
    return [splat(result.type, 0) for result in instruction.results]


def _trap(e: Emitter, instruction: Instruction) -> list[Code]:
    code = e.resize(e.value(instruction.operands[0]), "i64") if instruction.operands else splat("i64", 0)
    e.native("fault", WARP, word(abi.FaultKind.TRAP), e.site(instruction), e.mask, e.spill(0, code))
    return []


def _fence(e: Emitter, instruction: Instruction) -> list[Code]:
    e.native("fence", WARP, word(instruction.op is Op.FENCE))
    return []


def _out_of_bounds(e: Emitter, instruction: Instruction) -> list[Code]:
    slots = (e.spill(slot, value) for slot, value in enumerate(e.values(instruction)))
    e.native("out_of_bounds", WARP, e.site(instruction), e.mask, *slots)
    return []


def _assignment(e: Emitter, instruction: Instruction) -> list[Code]:
    (value,) = e.values(instruction)
    signed = instruction.variant_as(SourceVariable).kind == "i"
    wide = e.cast("fpext", value, "double") if value.element in FLOAT_BITS else e.resize(value, "i64", signed)
    e.native("step", WARP, e.site(instruction), e.mask, e.spill(0, wide))
    return []


def _assert(e: Emitter, instruction: Instruction) -> list[Code]:
    text = e.spill(0, e.value(instruction.operands[0]))
    e.native("fault", WARP, word(abi.FaultKind.ASSERTION), e.site(instruction), e.mask, text)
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
    **dict.fromkeys((Op.BARRIER, Op.GRID_BARRIER, Op.WARP_BARRIER), lambda e, instruction: []),  # `gate` does it all.
    Op.BARRIER_VOTE: _barrier_vote,
    Op.SHUFFLE: _shuffle,
    Op.VOTE: _vote,
    Op.MATCH: _match,
    Op.ACTIVE_MASK: lambda e, instruction: [e.broadcast(e.mask)],
    **dict.fromkeys((Op.BLOCK_FENCE, Op.FENCE), _fence),
    Op.SLEEP: _sleep,
    Op.PRINT: _print,
    Op.TRAP: _trap,
    Op.ASSERT_FAILED: _assert,
    Op.OUT_OF_BOUNDS: _out_of_bounds,
    Op.ASSIGNMENT: _assignment,
}
