"""Widens the calls that make a kernel a CUDA kernel: thread indices, barriers, warp operations and printf."""

import re
from collections.abc import Callable

from gputui.executor import abi
from gputui.executor.codegen.accesses import move_bytes
from gputui.executor.codegen.arithmetic import Widener
from gputui.executor.codegen.emitter import LANE_NUMBERS, WARP, Code, Emitter, splat, vector, word
from gputui.ir.code import FLOAT_BITS, Instruction, Unsupported
from gputui.profile.constants import WARP_SIZE

SPECIAL_REGISTER = r"(?:llvm\.nvvm\.read\.ptx|gputui)\.sreg\."
BARRIER = re.compile(r"llvm\.nvvm\.barrier\.cta\.(sync|red)|gputui\.grid_sync")
WARP_OPERATION = re.compile(r"llvm\.nvvm\.(bar\.warp|shfl|vote\.\w+|match\.\w+)\.sync")
CLOCK = re.compile(SPECIAL_REGISTER + "(clock|globaltimer)")
DIMENSIONS = {"ntid": (abi.Launch, "block"), "nctaid": (abi.Launch, "grid"), "ctaid": (abi.Block, "index")}
FIELDS = {
    "clock": (abi.Warp, "cycles"),
    "clock64": (abi.Warp, "cycles"),
    "warpid": (abi.Warp, "number"),
    "dynamic_smem_size": (abi.Launch, "dynamic_shared"),
}
LANE_MASKS: dict[str, Callable[[int], int]] = {
    "eq": lambda bit: bit,
    "lt": lambda bit: bit - 1,
    "le": lambda bit: 2 * bit - 1,
    "gt": lambda bit: -2 * bit,
    "ge": lambda bit: -bit,
}


def gate(e: Emitter, instruction: Instruction, pending: Code) -> Code:
    """The lanes that may go on into a block that begins with `instruction`."""
    if BARRIER.match(instruction.detail):
        votes = e.bits(e.value(instruction.operands[-1])) if instruction.results else word(0)
        whole_grid = word(instruction.detail == "gputui.grid_sync")
        return e.native("barrier_gate", WARP, e.site(instruction), pending, votes, whole_grid, returns="i32")
    members = e.spill(0, e.value(instruction.operands[0]))
    return e.native("warp_gate", WARP, e.site(instruction), pending, members, returns="i32")


def _special_register(e: Emitter, instruction: Instruction) -> list[Code]:
    name, _, part = re.sub(SPECIAL_REGISTER, "", instruction.detail).partition(".")
    device = e.unit.device
    if name == "tid":
        return [e.load(vector("i32"), e.field(abi.Warp, "thread", 4 * WARP_SIZE * "xyz".index(part)))]
    if name == "laneid":
        return [LANE_NUMBERS]
    if name == "lanemask":
        masks = ", ".join(f"i32 {LANE_MASKS[part](1 << lane) % (1 << WARP_SIZE)}" for lane in range(WARP_SIZE))
        return [Code(vector("i32"), f"<{masks}>")]
    if name in DIMENSIONS:
        scalar = e.load("i64", e.field(*DIMENSIONS[name], 8 * "xyz".index(part)))
    elif name in FIELDS:
        scalar = e.load("i64", e.field(*FIELDS[name]))
    elif name == "globaltimer":
        scalar = e.binary("udiv", e.binary("mul", e.load("i64", e.field(abi.Warp, "cycles")), 1000), device.mhz)
    elif name == "smid":
        scalar = e.binary("urem", e.load("i64", e.field(abi.Block, "number")), device.sms)
    elif name in ("warpsize", "nsmid"):
        scalar = Code("i64", str(WARP_SIZE if name == "warpsize" else device.sms))
    else:
        raise Unsupported(f"the special register %{name}", instruction.location)
    return [e.broadcast(e.resize(scalar, instruction.results[0].type))]


def _barrier_vote(e: Emitter, instruction: Instruction) -> list[Code]:
    votes, voters = (e.load("i32", e.field(abi.Block, name)) for name in ("released_votes", "released"))
    if ".popc." not in instruction.detail:
        votes = e.binary("icmp eq", votes, voters) if ".and." in instruction.detail else e.binary("icmp ne", votes, 0)
    return [e.broadcast(votes)]


def _shuffle(e: Emitter, instruction: Instruction) -> list[Code]:
    mode = word(abi.Shuffle[instruction.detail.split(".")[4].upper()])
    slots = [e.spill(slot, value) for slot, value in enumerate(e.values(instruction))]
    e.native("shuffle", WARP, e.site(instruction), e.mask, mode, *slots, e.spill(4))
    return [e.load(vector(instruction.results[0].type), e.spill(4))]


def _vote(e: Emitter, instruction: Instruction) -> list[Code]:
    members, truths = e.values(instruction)
    voters = e.binary("and", members, e.broadcast(e.mask))
    ballot = e.binary("and", voters, e.broadcast(e.bits(truths)))
    everyone, anyone = e.binary("icmp eq", ballot, voters), e.binary("icmp ne", ballot, 0)
    uniform = e.binary("icmp eq", everyone, anyone)
    return [{"ballot": ballot, "all": everyone, "any": anyone, "uni": uniform}[instruction.detail.split(".")[3]]]


def _match(e: Emitter, instruction: Instruction) -> list[Code]:
    members, value = e.values(instruction)
    e.native("match", e.mask, e.spill(0, members), e.spill(1, e.resize(value, "i64")), e.spill(2))
    peers = e.load(vector("i32"), e.spill(2))
    if ".any." in instruction.detail:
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
    e.native("fence", WARP, word(not instruction.detail.endswith(".cta")))
    return []


def _out_of_bounds(e: Emitter, instruction: Instruction) -> list[Code]:
    slots = (e.spill(slot, value) for slot, value in enumerate(e.values(instruction)))
    e.native("out_of_bounds", WARP, e.site(instruction), e.mask, *slots)
    return []


def _variable(e: Emitter, instruction: Instruction) -> list[Code]:
    (value,) = e.values(instruction)
    signed = instruction.detail.split(".")[2].startswith("i")
    wide = e.cast("fpext", value, "double") if value.element in FLOAT_BITS else e.resize(value, "i64", signed)
    e.native("step", WARP, e.site(instruction), e.mask, e.spill(0, wide))
    return []


def _assert(e: Emitter, instruction: Instruction) -> list[Code]:
    text = e.spill(0, e.value(instruction.operands[0]))
    e.native("fault", WARP, word(abi.FaultKind.ASSERTION), e.site(instruction), e.mask, text)
    return []


INTRINSICS: dict[str, Widener] = {
    SPECIAL_REGISTER: _special_register,
    r"llvm\.nvvm\.barrier\.cta\.red": _barrier_vote,
    r"llvm\.nvvm\.(barrier\.cta\.sync|bar\.warp\.sync)|gputui\.grid_sync": lambda e, instruction: [],
    r"llvm\.nvvm\.membar": _fence,
    r"gputui\.variable\.": _variable,
    r"gputui\.out_of_bounds$": _out_of_bounds,
    r"llvm\.nvvm\.shfl\.sync\.\w+\.[if]32$": _shuffle,
    r"llvm\.nvvm\.vote\.\w+\.sync": _vote,
    r"llvm\.nvvm\.match\.": _match,
    r"llvm\.nvvm\.activemask": lambda e, instruction: [e.broadcast(e.mask)],
    r"llvm\.nvvm\.nanosleep": _sleep,
    r"vprintf$": _print,
    r"gputui\.trap$|llvm\.trap$": _trap,
    r"__assertfail$": _assert,
    r"gputui\.mem(move|set)$": move_bytes,
}


def intrinsic_for(callee: str) -> Widener | None:
    return next((widener for pattern, widener in INTRINSICS.items() if re.match(pattern, callee)), None)
