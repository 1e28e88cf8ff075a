"""What each IR instruction stands for in machine instructions: a small imitation of NVIDIA's instruction selection."""

import re
from collections import defaultdict

from gputui.device.demand import InstructionMix
from gputui.executor.costing.narrowing import LOW_FROM_LOW
from gputui.ir.code import FLOAT_BITS, Function, Instruction, Register, Value, as_integer, bits_of

FREE = InstructionMix()
LOGIC = InstructionMix(integer=1, depth=1)
CONVERSION = InstructionMix(special=1, depth=4.5)

JUMP, DIVERGENT_BRANCH = 0.3, 1.7
"""Most jumps fall through. A branch that may split the warp also sets up the point where its lanes meet again."""
WIDE_SURPLUS = 1.1
"""NVIDIA's compiler is less clever than LLVM about 64-bit indices, and moves their halves about."""
ADDS_ON_INTEGER_PIPE = 0.5
"""The others run as multiply-adds, on the float pipe."""

FUNCTIONS = {
    "fdiv": ((11, 1, 58), (9, 9, 125)),
    "sqrt": ((9, 1, 57), (9, 11, 92)),
    "rsqrt": ((4, 1, 40), (6, 8, 66)),
    "rcp": ((9, 1, 70), (6, 6, 72)),
    "exp exp10 expm1": ((9, 1, 45), (16, 14, 150)),
    "exp2": ((4, 1, 31), (16, 14, 158)),
    "log log2 log10 log1p": ((27, 0, 92), (32, 50, 300)),
    "sin cos sinpi cospi": ((26, 1, 106), (16, 32, 235)),
    "tan": ((26, 2, 126), (32, 36, 273)),
    "atan asin acos": ((22, 1, 85), (22, 25, 230)),
    "atan2": ((55, 2, 300), (36, 60, 590)),
    "tanh sinh cosh asinh acosh atanh cbrt hypot": ((23, 2, 90), (22, 25, 230)),
    "erf": ((26, 1, 70), (45, 55, 390)),
    "erfc erfinv erfcinv erfcx normcdf normcdfinv lgamma tgamma": ((52, 2, 170), (55, 65, 390)),
    "pow powi": ((52, 2, 160), (85, 110, 750)),
    "fmod frem remainder": ((27, 2, 180), (20, 140, 660)),
    "floor ceil trunc rint nearbyint roundeven": ((0, 1, 19), (0, 1, 21)),
    "round llround lround": ((3, 1, 30), (1, 2, 38)),
    "fmin fmax minnum maxnum minimum maximum": ((1, 0, 5), (1, 5, 25)),
    "copysign isnan isinf isfinite signbit saturate ldexp": ((1, 0, 5), (0, 2, 9)),
}
"""Timed on an H100. For float32: plain instructions, special-function ones and cycles of latency.
For float64: those of its own pipe, others and latency."""
FUNCTION_COSTS = {name: costs for names, costs in FUNCTIONS.items() for name in names.split()}
H100_ADDITION = 4.3
APPROXIMATE = InstructionMix(fp32=1.5, special=1, depth=6)
BIT_COUNTS = ("ctpop", "ctlz", "cttz", "bitreverse", "popc", "clz", "ffs", "brev")

DIVISIONS = {
    (32, "variable"): InstructionMix(integer=9, special=3, other=9, depth=30, multiplies=16),
    (64, "variable"): InstructionMix(integer=12, special=3, other=12, depth=41, multiplies=16),
    (32, "constant"): InstructionMix(integer=1.5, other=1.5, depth=4),
    (64, "constant"): InstructionMix(integer=5, other=11, depth=13, multiplies=28),
}
"""A 64-bit division by a variable takes a short way when both operands fit in 32 bits, as indices do."""


class InstructionCosts:
    """Weighs the instructions of one function."""

    def __init__(self, function: Function, uniform: set[Value], half_used: set[Value]) -> None:
        self._half_used = half_used
        self._definitions = function.definitions()
        self._uniform = uniform
        self._users: defaultdict[Value, list[Instruction]] = defaultdict(list)
        for instruction in function.instructions():
            for operand in instruction.operands:
                self._users[operand].append(instruction)

    def weigh(self, instruction: Instruction) -> InstructionMix:
        op, operands = instruction.op, instruction.operands
        if (
            op in ("phi", "trunc", "bitcast", "fneg", "stack")
            or instruction.in_texture_unit
            or self._is_absorbed(instruction)
        ):
            return FREE
        if op in ("load", "store", "atomicrmw", "ret"):
            return InstructionMix(other=1)
        if op == "br":
            return InstructionMix(
                other=JUMP if not operands else 1 if self._is_uniform(operands[0]) else DIVERGENT_BRANCH
            )
        if op == "call":
            return _call(instruction)
        if op in ("fptosi", "fptoui", "sitofp", "uitofp", "fpext", "fptrunc"):
            return CONVERSION
        if op != "select" and operands[0].type in FLOAT_BITS:
            return _real(instruction)
        weight = self._integer(instruction)
        return _scaled(weight, WIDE_SURPLUS) if self._words(instruction) == 2 and op != "index" else weight

    def _is_uniform(self, value: Value) -> bool:
        return not isinstance(value, Register) or value in self._uniform

    def _is_absorbed(self, instruction: Instruction) -> bool:
        """Whether the machine instructions that use the result do this work too."""
        op, users = instruction.op, [user for result in instruction.results for user in self._users[result]]
        if op == "offset":
            return all(user.op in ("load", "store", "atomicrmw", "offset") for user in users)
        if op in ("sext", "zext"):
            return (
                op == "zext"
                or instruction.results[0] in self._half_used
                or all(user.op in ("index", "mul", "sitofp") for user in users)
            )
        if op in ("and", "or", "xor") and instruction.results[0].type == "i1":
            return True
        if len(users) != 1 or not instruction.results:
            return False
        user = users[0]
        if user.op == "index" and instruction.operands and as_integer(instruction.operands[-1]):
            return op in ("add", "shl", "mul") or "disjoint" in instruction.flags
        partners = {"mul": ("add", "sub"), "shl": ("add",), "and": ("or", "xor"), "xor": ("and", "or")}
        first = next((each for each in user.operands if self._op_of(each) in partners), None)
        return user.op in partners.get(op, ()) and first == instruction.results[0] and self._words(instruction) == 1

    def _op_of(self, value: Value) -> str:
        return self._definitions[value].op if value in self._definitions else ""

    def _is_narrow(self, value: Value) -> bool:
        constant = as_integer(value)
        return self._op_of(value) in ("sext", "zext") or (constant is not None and abs(constant) < 1 << 31)

    def _words(self, instruction: Instruction) -> int:
        if instruction.op in LOW_FROM_LOW and instruction.results[0] in self._half_used:
            return 1
        return 2 if bits_of(instruction.operands[-1 if instruction.op == "select" else 0].type) > 32 else 1

    def _integer(self, instruction: Instruction) -> InstructionMix:
        op, operands, words = instruction.op, instruction.operands, self._words(instruction)
        if op in ("sdiv", "udiv", "srem", "urem"):
            return self._division(instruction)
        if op == "index" and words == 2:
            steps: float = 1 if self._is_narrow(operands[1]) or operands[1].type != "i64" else 2
            return InstructionMix(integer=steps - 1, other=1, depth=steps, multiplies=2 * (steps == 1))
        if op == "mul":
            steps = 1 if words == 1 else 4 - sum(map(self._is_narrow, operands)) * 1.5
            return InstructionMix(other=steps, depth=min(steps, 3), multiplies=2 * steps + 2 * (words - 1))
        if op == "add" and words == 1 and "mul" in map(self._op_of, operands):
            return InstructionMix(other=1, depth=1, multiplies=2)
        if op in ("add", "sub", "offset", "shl", "index"):
            return InstructionMix(
                integer=words * ADDS_ON_INTEGER_PIPE, other=words * (1 - ADDS_ON_INTEGER_PIPE), depth=words
            )
        if op in ("lshr", "ashr") and all(user.op == "trunc" for user in self._users[instruction.results[0]]):
            return LOGIC
        if op in ("and", "or", "icmp") and words == 2 and self._needs_one_word(instruction):
            return LOGIC
        return InstructionMix(integer=words, depth=words if op == "icmp" else 1)

    def _needs_one_word(self, instruction: Instruction) -> bool:
        if instruction.op == "icmp":
            return all(map(self._is_narrow, instruction.operands))
        return as_integer(instruction.operands[1]) is not None

    def _division(self, instruction: Instruction) -> InstructionMix:
        words, divisor = self._words(instruction), as_integer(instruction.operands[1])
        if divisor is not None and divisor.bit_count() == 1:
            return InstructionMix(integer=2 * words, other=words, depth=3)
        weight = DIVISIONS[32 * words, "variable" if divisor is None else "constant"]
        return weight._replace(other=weight.other + words * instruction.op.endswith("rem"))


def _scaled(weight: InstructionMix, factor: float) -> InstructionMix:
    return weight._replace(integer=weight.integer * factor, other=weight.other * factor)


def _real(instruction: Instruction) -> InstructionMix:
    name = instruction.op
    if name in FUNCTION_COSTS:
        reciprocal = getattr(instruction.operands[0], "text", "").startswith("1.000000e+00")
        return _function("rcp" if reciprocal and name == "fdiv" else name, instruction)
    if instruction.operands[0].type == "double":
        return InstructionMix(fp64=1, depth=2)
    return LOGIC if name == "fcmp" else InstructionMix(fp32=1, depth=1)


def _call(instruction: Instruction) -> InstructionMix:
    callee = instruction.detail
    if ".sreg." in callee:
        return InstructionMix(other=1, depth=5 if re.search(r"\.(tid|ctaid|laneid)", callee) else 1)
    if callee.startswith(("llvm.nvvm.", "gputui.", "vprintf")) or "pure" not in instruction.flags:
        return InstructionMix(other=1, depth=6 if re.search("shfl|match", callee) else 3)
    name = re.sub(r"^(__nv_|llvm\.)|\..*|_r[nzud]$", "", callee)
    real = instruction.operands[0].type in FLOAT_BITS
    if name.removesuffix("ll") in BIT_COUNTS or re.search(r"[a-z]2[a-z]", name):
        return CONVERSION
    if not real:
        words = 2 if bits_of(instruction.operands[0].type) > 32 else 1
        return InstructionMix(integer=words * words, depth=words)
    name = name.removesuffix("f") if callee.startswith("__nv_") and instruction.operands[0].type == "float" else name
    if name.startswith("fast_"):
        return APPROXIMATE
    if name in ("fabs", "canonicalize"):
        return FREE
    if re.fullmatch(r"[fd]?(ma|add|sub|mul|muladd)|fmaf|is", name):
        return (
            InstructionMix(fp64=1, depth=2)
            if instruction.operands[0].type == "double"
            else InstructionMix(fp32=1, depth=1)
        )
    return _function(name if name in FUNCTION_COSTS else re.sub("^[fd]", "", name).replace("div", "fdiv"), instruction)


def _function(name: str, instruction: Instruction) -> InstructionMix:
    single, double = FUNCTION_COSTS.get(name, FUNCTION_COSTS["erfc"])
    if instruction.operands[0].type == "double":
        return InstructionMix(fp64=double[0], other=double[1], special=1, depth=double[2] / H100_ADDITION)
    if "approximate" in instruction.flags and single[0] > 1:
        return APPROXIMATE
    return InstructionMix(
        fp32=single[0] * 0.7, other=single[0] * 0.3, special=single[1], depth=single[2] / H100_ADDITION
    )
