"""Widens control flow.

Every basic block has a mask of the lanes waiting to run it. A *sweep* visits the blocks in order, runs those that have
lanes, and repeats a loop while lanes wait at its header. So lanes that part at a branch meet again where the paths
join. Lanes that must wait, at a barrier or in a spin lock, simply stay pending until a later sweep.
"""

import ctypes
from dataclasses import dataclass, replace

from gputui.device.spec import Device
from gputui.executor import abi
from gputui.executor.codegen import accesses, arithmetic, intrinsics
from gputui.executor.codegen.emitter import WARP, Code, Emitter, Site, Unit, splat, word
from gputui.executor.codegen.frame import FrameLayout
from gputui.executor.traits import index_arithmetic
from gputui.ir.code import Block, Function, Instruction, Location, Program, Symbol
from gputui.ir.flow import Loop, split_before
from gputui.ir.operations import ACCESSES, CLOCKS, Op

ENTRY = "function0"
WIDENERS = arithmetic.WIDENERS | accesses.WIDENERS | intrinsics.WIDENERS
SPIN_PRECISION = 9
WIDE_VECTORS = '"prefer-vector-width"="512"'
POINTERS = (
    ("worker", abi.Warp),
    ("block", abi.Warp),
    ("masks", abi.Block),
    ("launch", abi.Worker),
    ("visits", abi.Worker),
    ("parameters", abi.Launch),
    ("cycles", abi.Launch),
    ("natives", abi.Launch),
)
INLINE_POINTERS = (("shortcuts", abi.Worker), ("shared", abi.Block), ("examples", abi.Block))


@dataclass
class Widened:
    ir: str
    blocks: list[Block]
    """The basic blocks, in the order of their `Visits`."""
    sites: list[Site]
    frame: FrameLayout
    unit: Unit


def widen(program: Program, addresses: dict[str, int], device: Device, stepping: bool, checking: bool) -> Widened:
    functions = {function.name: function for function in program.functions()}
    for function in functions.values():
        split_before(function, lambda instruction: _waits(instruction) or instruction.op in CLOCKS)
    unit = Unit(
        device,
        addresses,
        functions,
        {name: FrameLayout(function, _waits) for name, function in functions.items()},
        stepping,
        checking,
    )
    unit.may_wrap = index_arithmetic(program) if checking else set()
    return _written(unit)


def with_inline_accesses(first: Widened, spaces: dict[Instruction, str]) -> Widened:
    """The second tier. It has the same frame, blocks and sites, so a launch can change to it at any time."""
    natives = list(first.unit.natives)
    return _written(replace(first.unit, inline_spaces=spaces, natives=natives, sites=[], definitions={}))


def _written(unit: Unit) -> Widened:
    kernel, *_ = functions = list(unit.functions.values())
    blocks = [block for function in functions for block in function.blocks]
    numbers = {block: number for number, block in enumerate(blocks)}
    texts = [Sweep(unit, function, function is kernel, numbers).text() for function in functions]
    return Widened("\n".join([*texts, *unit.definitions.values()]), blocks, unit.sites, unit.frames[kernel.name], unit)


def _waits(instruction: Instruction) -> bool:
    return instruction.op.spec.waits_for is not None


class Sweep:
    def __init__(self, unit: Unit, function: Function, is_kernel: bool, numbers: dict[Block, int]) -> None:
        self._e = Emitter(unit, unit.frames[function.name])
        self._function = function
        self._is_kernel = is_kernel
        self._numbers = numbers
        self._gated = {block.label for block in function.blocks if _waits(block.instructions[0])}
        self._line: Location | None = None

    def text(self) -> str:
        e = self._e
        for name, struct in POINTERS:
            e.do(f"%{name} = load ptr, {e.field(struct, name)}")
        if e.unit.inline_spaces is not None:
            self._prepare_shortcuts()
        if not self._is_kernel:
            lanes, site = e.load("i32", e.in_frame(0)), e.site(self._function.blocks[0].instructions[0])
            self._go_on_if(e.native("enter", WARP, site, lanes, returns="i32"), "done")
        self._visit_all(e.frame.nodes)
        frame = f"ptr noalias writable dereferenceable({e.frame.size})"
        header = f"define void {e.unit.symbol(self._function.name)}({WARP}, {frame} %frame) nounwind {WIDE_VECTORS} {{"
        return "\n".join([header, *e.prologue, *e.lines, "br label %done", "done: ret void", "}"])

    def _prepare_shortcuts(self) -> None:
        """A block that leaves examples, or is on the SM whose L1 is simulated, is `observed`: it takes no shortcut."""
        e = self._e
        for name, struct in INLINE_POINTERS:
            e.do(f"%{name} = load ptr, {e.field(struct, name)}")
        marks = e.binary(
            "or", e.cast("ptrtoint", Code("ptr", "%examples"), "i64"), e.load("i64", e.field(abi.Block, "watched"))
        )
        e.do(f"%observed = select {e.binary('icmp ne', marks, 0)}, i64 {1 << 32}, i64 0")
        e.do(f"%sampled_below = load i32, {e.field(abi.Launch, 'sampled_below')}")

    def _go_on_if(self, nonzero: Code, otherwise: str) -> None:
        e, onward = self._e, self._e.name()
        e.do(f"br {e.binary('icmp ne', nonzero, 0)}, label %{onward}, label %{otherwise}")
        e.label(onward)

    def _pending(self, label: str) -> Code:
        return self._e.in_frame(self._e.frame.pending[label])

    def _visit_all(self, nodes: list[Block | Loop]) -> None:
        for node in nodes:
            after = self._e.name()
            if isinstance(node, Loop):
                self._repeat(node, after)
            else:
                self._visit(node, after)
            self._e.label(after)

    def _repeat(self, loop: Loop, after: str) -> None:
        e, top = self._e, self._e.name()
        began = e.load("i64", e.field(abi.Warp, "cycles")) if loop in e.frame.clock_spins else None
        e.do(f"br label %{top}")
        e.label(top)
        self._visit_all(loop.body)
        pending = e.load("i32", self._pending(loop.header.label))
        self._go_on_if(pending, after)
        if began:  # Turns grow longer as the wait goes on, so that spinning for seconds takes a few thousand of them.
            waited = e.binary("sub", e.load("i64", e.field(abi.Warp, "cycles")), began)
            intrinsics.idle(e, e.binary("lshr", waited, SPIN_PRECISION))
        if self._is_kernel and loop in e.frame.polling:  # A called function cannot be left and resumed.
            self._go_on_if(e.native("polls_on", WARP, pending, returns="i32"), after)
        halted = e.let("i64", f"load volatile i64, {e.field(abi.Worker, 'halted')}")
        e.do(f"br {e.binary('icmp ne', halted, 0)}, label %done, label %{top}")

    def _visit(self, block: Block, after: str) -> None:
        e, first = self._e, block.instructions[0]
        e.block = block
        e.mask = pending = e.load("i32", self._pending(block.label))
        self._go_on_if(pending, after)
        if _waits(first):
            e.mask = intrinsics.gate(e, first, pending, can_wait=self._is_kernel)
            self._go_on_if(e.mask, after)
        e.store(e.binary("xor", pending, e.mask), self._pending(block.label))
        readings = self._widen(first) if first.op in CLOCKS else []  # Before the block's own time is added.
        self._count(block)

        *body, last = (instruction for instruction in block.instructions if instruction.op is not Op.PHI)
        self._line = None
        for instruction in body:
            self._mark_line(instruction)
            if e.unit.stepping and instruction.op in ACCESSES:
                e.native("step", WARP, e.site(instruction), e.mask, e.spill(0, e.value(instruction.operands[0])))
            values = readings if instruction.op in CLOCKS else self._widen(instruction)
            for register, value in zip(instruction.results, values, strict=True):
                e.define(register, value)
            if instruction in e.unit.may_wrap:
                intrinsics.note_wrapping(e, instruction)
        if last.operands or (last.labels and last.labels[0] in self._gated):
            self._mark_line(last)
        if last.op is Op.BR:
            self._branch(block, last)
        else:
            self._return(last)
        e.do(f"br label %{after}")

    def _mark_line(self, instruction: Instruction) -> None:
        e = self._e
        if e.unit.stepping and instruction.location not in (None, self._line):
            self._line = instruction.location
            e.native("step", WARP, e.site(instruction), e.mask, Code("ptr", "null"))

    def _counter(self, block: Block, name: str) -> Code:
        offset = self._numbers[block] * ctypes.sizeof(abi.Visits) + getattr(abi.Visits, name).offset
        return self._e.at(Code("ptr", "%visits"), offset)

    def _count(self, block: Block) -> None:
        e, number = self._e, self._numbers[block]
        e.store(Code("i64", str(number)), e.field(abi.Worker, "executing"))
        e.store(e.mask, e.at(Code("ptr", "%masks"), 8 * number))
        e.increase(self._counter(block, "warps"), 1)
        e.increase(self._counter(block, "lanes"), e.resize(e.intrinsic("ctpop", "i32", e.mask), "i64"))
        e.increase(e.field(abi.Warp, "cycles"), e.load("i64", e.at(Code("ptr", "%cycles"), 8 * number)))

    def _widen(self, instruction: Instruction) -> list[Code]:
        return self._call(instruction) if instruction.op is Op.CALL else WIDENERS[instruction.op](self._e, instruction)

    def _branch(self, block: Block, branch: Instruction) -> None:
        e, masks = self._e, [self._e.mask]
        if branch.operands:
            taken = e.binary("and", e.mask, e.bits(*e.values(branch)))
            masks = [taken, e.binary("xor", e.mask, taken)]
            split = e.binary("and", *(e.binary("icmp ne", mask, 0) for mask in masks))
            e.increase(self._counter(block, "splits"), e.resize(split, "i64"))
        # Phis read their operands all at once, so every value is fetched before any is written.
        moves = [[(phi, e.value(value)) for phi, value in e.frame.moves(block, label)] for label in branch.labels]
        for label, mask, edge in zip(branch.labels, masks, moves, strict=True):
            e.store(e.binary("or", e.load("i32", self._pending(label)), mask), self._pending(label))
            for phi, value in edge:
                if (phi, block) in e.frame.unshared:
                    e.keep(value, e.in_frame(e.frame.slots[phi]))
            if blended := [(phi, value) for phi, value in edge if (phi, block) not in e.frame.unshared]:
                after = e.name()
                self._go_on_if(mask, after)
                for phi, value in blended:
                    e.keep(value, e.in_frame(e.frame.slots[phi]), mask)
                e.do(f"br label %{after}")
                e.label(after)

    def _return(self, instruction: Instruction) -> None:
        e = self._e
        for register, value in zip(e.frame.returns, e.values(instruction), strict=False):
            e.define(register, value)
        if self._is_kernel:
            alive = e.field(abi.Warp, "alive")
            e.store(e.binary("xor", e.load("i32", alive), e.mask), alive)

    def _call(self, call: Instruction) -> list[Code]:
        """A call through a pointer goes to each function that fits, with the lanes that point to it."""
        e, (pointers, *arguments) = self._e, self._e.values(call)
        results = [splat(result.type, "poison") for result in call.results]
        if isinstance(target := call.operands[0], Symbol):
            return self._call_with(e.unit.functions[target.name], arguments, e.mask, results)
        signature, left = ([value.element for value in arguments], [each.type for each in call.results]), e.mask
        for callee in list(e.unit.functions.values())[1:]:
            if ([parameter.type for parameter in callee.parameters], list(callee.returns)) == signature:
                lanes = e.binary("and", e.mask, e.bits(e.binary("icmp eq", pointers, e.unit.addresses[callee.name])))
                results, left = self._call_with(callee, arguments, lanes, results), e.binary("xor", left, lanes)
        e.native("fault", WARP, word(abi.FaultKind.WILD_CALL), e.site(call), left, e.spill(0, pointers))
        return results

    def _call_with(self, callee: Function, arguments: list[Code], lanes: Code, results: list[Code]) -> list[Code]:
        e = self._e
        layout, frame = e.unit.frames[callee.name], Code("ptr", f"%{e.name()}")
        e.prologue.append(f"{frame.name} = alloca [{layout.size} x i8], align 64")
        e.store(Code(f"<{len(layout.pending)} x i32>", "zeroinitializer"), frame)
        e.store(lanes, frame)
        for parameter, argument in zip(callee.parameters, arguments, strict=True):
            e.keep(argument, e.at(frame, layout.slots[parameter]))
        self._descend(1)
        e.do(f"call void {e.unit.symbol(callee.name)}({WARP}, {frame})")
        self._descend(-1)
        returned = (e.fetch(register.type, e.at(frame, layout.slots[register])) for register in layout.returns)
        return [e.select(e.truths(lanes), new, old) for new, old in zip(returned, results, strict=True)]

    def _descend(self, levels: int) -> None:
        e = self._e
        e.increase(e.field(abi.Warp, "depth"), levels)
        e.increase(e.field(abi.Warp, "stack"), levels * e.stack_size)
