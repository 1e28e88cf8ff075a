"""What each IR instruction stands for in machine instructions: a small imitation of NVIDIA's instruction selection."""

from collections import defaultdict

from gputui.device.demand import InstructionMix
from gputui.device.spec import Device
from gputui.executor.costing.narrowing import LOW_FROM_LOW
from gputui.ir.code import Constant, Function, Instruction, Register, Value, as_integer, bits_of
from gputui.ir.matrices import BITS, Element, Product
from gputui.ir.operations import ACCESSES, DIVISIONS, Cost, Modifier, Op, Routine
from gputui.profile.constants import WARP_SIZE

FREE = InstructionMix()
LOGIC = InstructionMix(integer=1, depth=1)

JUMP, DIVERGENT_BRANCH = 0.3, 1.7
"""Most jumps fall through. A branch that may split the warp also sets up the point where its lanes meet again."""
WIDE_SURPLUS = 1.1
"""NVIDIA's compiler is less clever than LLVM about 64-bit indices, and moves their halves about."""
DEBUG_MOVES, DEBUG_ADDRESSING, DEBUG_CALL = 1.5, 10, 30
"""What a debug build adds to an instruction, to an access and to a math function."""
DEBUG_DEPTH = 4.5
"""Its compiler makes every instruction wait long for the last."""
COLD_INSTRUCTIONS = {Cost.SIN: 95, Cost.TAN: 95}
"""The code for huge arguments, which is inlined and jumped over."""

FUNCTIONS = {
    Cost.DIVISION: ((11, 1, 58), (9, 9, 125)),
    Cost.SQRT: ((9, 1, 57), (9, 11, 92)),
    Cost.RSQRT: ((4, 1, 40), (6, 8, 66)),
    Cost.RECIPROCAL: ((9, 1, 70), (6, 6, 72)),
    Cost.EXP: ((9, 1, 45), (16, 14, 150)),
    Cost.EXP2: ((4, 1, 31), (16, 14, 158)),
    Cost.LOG: ((27, 0, 92), (32, 50, 300)),
    Cost.SIN: ((26, 1, 106), (16, 32, 235)),
    Cost.TAN: ((26, 2, 126), (32, 36, 273)),
    Cost.ATAN: ((22, 1, 85), (22, 25, 230)),
    Cost.ATAN2: ((55, 2, 300), (36, 60, 590)),
    Cost.TANH: ((23, 2, 90), (22, 25, 230)),
    Cost.ERF: ((26, 1, 70), (45, 55, 390)),
    Cost.ERFC: ((52, 2, 170), (55, 65, 390)),
    Cost.POW: ((52, 2, 160), (85, 110, 750)),
    Cost.FMOD: ((27, 2, 180), (20, 140, 660)),
    Cost.FLOOR: ((0, 1, 19), (0, 1, 21)),
    Cost.ROUND: ((3, 1, 30), (1, 2, 38)),
    Cost.MIN_MAX: ((1, 0, 5), (1, 5, 25)),
    Cost.COPYSIGN: ((1, 0, 5), (0, 2, 9)),
}
"""Timed on an H100. For float32: plain instructions, special-function ones and cycles of latency.
For float64: those of its own pipe, others and latency."""
H100_ADDITION = 4.3
APPROXIMATE = InstructionMix(fp32=1.5, special=1, depth=6)
FIXED = {
    Cost.FREE: FREE,
    Cost.ONE_SLOT: InstructionMix(other=1),
    Cost.APPROXIMATE: APPROXIMATE,
    Cost.REGISTER: InstructionMix(other=1, depth=1),
    Cost.CALL: InstructionMix(other=1, depth=3),
}

INTEGER_DIVISIONS = {
    (32, "variable"): InstructionMix(integer=9, special=3, other=9, depth=30, multiplies=8),
    (64, "variable"): InstructionMix(integer=12, special=3, other=12, depth=41, multiplies=8),
    (32, "constant"): InstructionMix(integer=1.5, other=1.5, depth=4),
    (64, "constant"): InstructionMix(integer=5, other=11, depth=13, multiplies=14),
}
"""A 64-bit division by a variable takes a short way when both operands fit in 32 bits, as indices do."""


class InstructionCosts:
    """The machine instructions behind those of one function."""

    def __init__(
        self, function: Function, device: Device, uniform: set[Value], half_used: set[Value], debug_build: bool
    ) -> None:
        latency = device.latency
        self._fixed = FIXED | {
            Cost.CONVERSION: InstructionMix(special=1, depth=latency.conversion / latency.arithmetic),
            Cost.INDEX_REGISTER: InstructionMix(other=1, depth=latency.index_register / latency.arithmetic),
            Cost.SHUFFLE: InstructionMix(other=1, depth=latency.shuffle / latency.arithmetic),
        }
        self._tensor_depth = latency.tensor / latency.arithmetic
        self._integer_adds = device.pipes.integer_adds
        self._debug_build = debug_build
        self._half_used = half_used
        self._definitions = function.definitions()
        self._uniform = uniform
        self._users: defaultdict[Value, list[Instruction]] = defaultdict(list)
        for instruction in function.instructions():
            for operand in instruction.operands:
                self._users[operand].append(instruction)

    def mix_of(self, instruction: Instruction) -> InstructionMix:
        if instruction.in_texture_unit or (instruction.op is Op.STORE and Modifier.ASYNC in instruction.modifiers):
            return FREE
        if not self._debug_build:
            return FREE if self._is_absorbed(instruction) else self._alone(instruction)
        mix = self._alone(instruction)
        surplus = DEBUG_ADDRESSING if instruction.op in ACCESSES else DEBUG_MOVES
        surplus += DEBUG_CALL * (cost_of(instruction) in FUNCTIONS)
        return mix._replace(integer=mix.integer + surplus, depth=mix.depth + DEBUG_DEPTH * (mix.instructions + surplus))

    def _alone(self, instruction: Instruction) -> InstructionMix:
        cost = cost_of(instruction)
        if cost is Cost.BRANCH:
            condition = instruction.operands
            return InstructionMix(
                other=JUMP if not condition else 1 if self._is_uniform(*condition) else DIVERGENT_BRANCH
            )
        if isinstance(product := instruction.variant, Product):
            if product.a is Element.F64:
                return InstructionMix(fp64=product.multiply_adds / WARP_SIZE, depth=self._tensor_depth)
            return InstructionMix(
                other=1, tensor=product.multiply_adds * BITS[product.a] / 16, depth=self._tensor_depth
            )
        if cost is Cost.INTEGER:
            mix = self._integer(instruction)
            return (
                _scaled(mix, WIDE_SURPLUS) if self._words(instruction) == 2 and instruction.op is not Op.INDEX else mix
            )
        return self._fixed[cost] if cost in self._fixed else _by_type(cost, instruction)

    def _is_uniform(self, value: Value) -> bool:
        return not isinstance(value, Register) or value in self._uniform

    def _is_absorbed(self, instruction: Instruction) -> bool:
        """Whether the machine instructions that use the result do this work too."""
        op, users = instruction.op, [user for result in instruction.results for user in self._users[result]]
        if op is Op.OFFSET:
            return all(user.op in (*ACCESSES, Op.OFFSET) for user in users)
        if op in (Op.SEXT, Op.ZEXT):
            return (
                op is Op.ZEXT
                or instruction.results[0] in self._half_used
                or all(user.op in (Op.INDEX, Op.MUL, Op.SITOFP) for user in users)
            )
        if op in (Op.AND, Op.OR, Op.XOR) and instruction.results[0].type == "i1":
            return True
        if len(users) != 1 or not instruction.results:
            return False
        user = users[0]
        if user.op is Op.INDEX and instruction.operands and as_integer(instruction.operands[-1]):
            return op in (Op.ADD, Op.SHL, Op.MUL) or Modifier.DISJOINT in instruction.modifiers
        partners = {Op.MUL: (Op.ADD, Op.SUB), Op.SHL: (Op.ADD,), Op.AND: (Op.OR, Op.XOR), Op.XOR: (Op.AND, Op.OR)}
        first = next((each for each in user.operands if self._op_of(each) in partners), None)
        return user.op in partners.get(op, ()) and first == instruction.results[0] and self._words(instruction) == 1

    def _op_of(self, value: Value) -> Op | None:
        return self._definitions[value].op if value in self._definitions else None

    def _is_narrow(self, value: Value) -> bool:
        constant = as_integer(value)
        return self._op_of(value) in (Op.SEXT, Op.ZEXT) or (constant is not None and abs(constant) < 1 << 31)

    def _words(self, instruction: Instruction) -> int:
        if instruction.op in LOW_FROM_LOW and instruction.results[0] in self._half_used:
            return 1
        return 2 if bits_of(instruction.operands[-1 if instruction.op is Op.SELECT else 0].type) > 32 else 1

    def _integer(self, instruction: Instruction) -> InstructionMix:
        op, operands, words = instruction.op, instruction.operands, self._words(instruction)
        if op in DIVISIONS:
            return self._division(instruction)
        if op is Op.INDEX and words == 2:
            steps: float = 1 if self._is_narrow(operands[1]) or operands[1].type != "i64" else 2
            return InstructionMix(integer=steps - 1, other=1, depth=steps, multiplies=steps == 1)
        if op is Op.MUL:
            steps = 1 if words == 1 else 4 - sum(map(self._is_narrow, operands)) * 1.5
            return InstructionMix(other=steps, depth=min(steps, 3), multiplies=steps + words - 1)
        if op is Op.ADD and words == 1 and Op.MUL in map(self._op_of, operands):
            return InstructionMix(other=1, depth=1, multiplies=1)
        if op in (Op.ADD, Op.SUB, Op.OFFSET, Op.SHL, Op.INDEX):
            return InstructionMix(
                integer=words * self._integer_adds, other=words * (1 - self._integer_adds), depth=words
            )
        if op in (Op.LSHR, Op.ASHR) and all(user.op is Op.TRUNC for user in self._users[instruction.results[0]]):
            return LOGIC
        if op in (Op.AND, Op.OR, Op.ICMP) and words == 2 and self._needs_one_word(instruction):
            return LOGIC
        return InstructionMix(integer=words, depth=words if op is Op.ICMP else 1)

    def _needs_one_word(self, instruction: Instruction) -> bool:
        if instruction.op is Op.ICMP:
            return all(map(self._is_narrow, instruction.operands))
        return as_integer(instruction.operands[1]) is not None

    def _division(self, instruction: Instruction) -> InstructionMix:
        words, divisor = self._words(instruction), as_integer(instruction.operands[1])
        if divisor is not None and divisor.bit_count() == 1:
            return InstructionMix(integer=2 * words, other=words, depth=3)
        mix = INTEGER_DIVISIONS[32 * words, "variable" if divisor is None else "constant"]
        return mix._replace(other=mix.other + (words if instruction.op in (Op.SREM, Op.UREM) else 0))


def cost_of(instruction: Instruction) -> Cost:
    return instruction.variant.cost if isinstance(instruction.variant, Routine) else instruction.op.spec.cost


def _scaled(mix: InstructionMix, factor: float) -> InstructionMix:
    return mix._replace(integer=mix.integer * factor, other=mix.other * factor)


def _by_type(cost: Cost, instruction: Instruction) -> InstructionMix:
    first = instruction.operands[0]
    is_double = any(operand.type == "double" for operand in instruction.operands)
    if cost is Cost.INTEGER_FUNCTION:
        words = 2 if bits_of(first.type) > 32 else 1
        return InstructionMix(integer=words * words, depth=words)
    if cost in (Cost.FLOAT, Cost.COMPARISON):
        narrow = LOGIC if cost is Cost.COMPARISON else InstructionMix(fp32=1, depth=1)
        return InstructionMix(fp64=1, depth=2) if is_double else narrow
    is_reciprocal = instruction.op is Op.FDIV and first == Constant(first.type, "1.000000e+00")
    single, double = FUNCTIONS[Cost.RECIPROCAL if is_reciprocal else cost]
    if is_double:
        return InstructionMix(fp64=double[0], other=double[1], special=1, depth=double[2] / H100_ADDITION)
    if Modifier.APPROXIMATE in instruction.modifiers and single[0] > 1:
        return APPROXIMATE
    return InstructionMix(
        fp32=single[0] * 0.7, other=single[0] * 0.3, special=single[1], depth=single[2] / H100_ADDITION
    )
