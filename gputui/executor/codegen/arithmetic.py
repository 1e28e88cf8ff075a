"""Widens arithmetic. Where LLVM leaves a result undefined, these give what the GPU gives."""

import re
from collections.abc import Callable

from gputui.executor.codegen.emitter import Code, Emitter, splat, vector, word
from gputui.executor.jit import libdevice_address
from gputui.ir.code import Instruction, Unsupported, as_integer, bits_of
from gputui.profile.constants import WARP_SIZE

Widener = Callable[[Emitter, Instruction], list[Code]]

SAME_ON_LANES = re.compile(
    r"fabs|sqrt|floor|ceil|trunc|rint|nearbyint|round|roundeven|copysign|m(in|ax)(num|imum|imumnum)|fma|canonicalize"
    r"|[su]m(in|ax)|ctpop|bswap|bitreverse|fsh[lr]|[su](add|sub)\.sat|[su]cmp|ptrmask"
)
WITH_A_FLAG = ("abs", "ctlz", "cttz")
LIBDEVICE_AS_LLVM = {name: name for name in ("fabs", "sqrt", "floor", "ceil", "trunc", "rint", "copysign", "fma")}
LIBDEVICE_AS_LLVM |= {"fmin": "minnum", "fmax": "maxnum"}
TYPE_SUFFIXES = re.compile(r"(\.(b?f\d+|i\d+|p\d+|v\d+\w+))+$")
GPU_NAN = "0x7FFFFFFFE0000000"
"""The float32 0x7fffffff, as LLVM spells it."""


def _plain(e: Emitter, instruction: Instruction) -> list[Code]:
    return [e.binary(f"{instruction.op} {instruction.detail}", *e.values(instruction))]


def _with_gpu_nan(e: Emitter, value: Code) -> Code:
    """x86 makes its NaNs negative, so a program would print `-nan`. Sums and products are too common to test."""
    if value.element != "float":
        return value
    return e.select(e.binary("fcmp uno", value, value), splat("float", GPU_NAN), value)


def _negate(e: Emitter, value: Code) -> Code:
    return e.let(value.type, f"fneg {value}")


def _fma(e: Emitter, instruction: Instruction) -> list[Code]:
    a, b, c = e.values(instruction)
    a = _negate(e, a) if "negate product" in instruction.flags else a
    c = _negate(e, c) if "negate addend" in instruction.flags else c
    return [_llvm(e, "fma", a.element, [a, b, c])]


def _shift(e: Emitter, instruction: Instruction) -> list[Code]:
    """A shift by the whole width or more moves every bit out."""
    value, amount = e.values(instruction)
    shifted, bits = e.binary(instruction.op, value, amount), bits_of(value.element)
    if 0 <= (as_integer(instruction.operands[1]) or -1) < bits:
        return [shifted]
    emptied = e.binary("ashr", value, bits - 1) if instruction.op == "ashr" else splat(value.element, 0)
    return [e.select(e.binary("icmp ult", amount, bits), shifted, emptied)]


def _divide(e: Emitter, instruction: Instruction) -> list[Code]:
    type_, divisor = instruction.results[0].type, as_integer(instruction.operands[1])
    if divisor and divisor > 0 and (divisor.bit_count() == 1 or bits_of(type_) <= 32):
        return _plain(e, instruction)
    if bits_of(type_) > 64:
        a, b = e.values(instruction)
        return [e.let(a.type, f"call {a.type} {_wide_division(e, instruction.op, type_)}({a}, {b})")]
    signed = instruction.op.startswith("s")
    answers, divisors = (
        e.spill(slot, e.resize(each, "i64", signed)) for slot, each in enumerate(e.values(instruction))
    )
    e.native("divide", answers, divisors, e.mask, word(signed), word(instruction.op.endswith("rem")))
    return [e.resize(e.load(vector("i64"), answers), type_)]


def _wide_division(e: Emitter, op: str, type_: str) -> str:
    """A function that divides lane by lane, in 192 bits: at 128, LLVM would call a library that may not be there."""
    name, lanes, extend = f"@{op}.{type_}", vector(type_), "sext" if op.startswith("s") else "zext"
    e.unit.definitions[name] = f"""define internal {lanes} {name}({lanes} %a, {lanes} %b) {{
        entry: br label %next
        next: %lane = phi i32 [0, %entry], [%following, %next]
        %done = phi {lanes} [%a, %entry], [%all, %next]
        %x = extractelement {lanes} %a, i32 %lane
        %y = extractelement {lanes} %b, i32 %lane
        %wide.x = {extend} {type_} %x to i192
        %wide.y = {extend} {type_} %y to i192
        %wide = {op} i192 %wide.x, %wide.y
        %answer = trunc i192 %wide to {type_}
        %all = insertelement {lanes} %done, {type_} %answer, i32 %lane
        %following = add i32 %lane, 1
        %more = icmp ult i32 %following, {WARP_SIZE}
        br i1 %more, label %next, label %end
        end: ret {lanes} %all
    }}"""
    return name


def _cast(e: Emitter, instruction: Instruction) -> list[Code]:
    (value,), type_ = e.values(instruction), instruction.results[0].type
    if type_ == "half" and value.element in ("double", "i64"):
        value = _nearly_as_float(e, e.cast(instruction.op, value, "double"))
        return [e.cast("fptrunc", value, type_)]
    return [e.cast(instruction.op, value, type_)]


def _nearly_as_float(e: Emitter, double: Code) -> Code:
    """Rounds to odd, so that rounding again to a half is as good as rounding once, which few CPUs can do."""
    bits, dropped = e.cast("bitcast", double, "i64"), (1 << 29) - 1
    sticky = e.binary("add", e.binary("and", bits, dropped), dropped)
    odd = e.binary("and", e.binary("or", bits, sticky), ~dropped)
    return e.cast("fptrunc", e.cast("bitcast", odd, "double"), "float")


def _to_integer(e: Emitter, instruction: Instruction) -> list[Code]:
    """Saturates, in at least 32 bits."""
    (value,), type_ = e.values(instruction), instruction.results[0].type
    value = e.cast("fpext", value, "float") if bits_of(value.element) < 32 else value
    bits, signed = max(32, bits_of(type_)), instruction.op == "fptosi"
    low, high = (-(1 << bits - 1), 1 << bits - 1) if signed else (0, 1 << bits)
    not_a_number = 0 if (bits, value.element) == (32, "float") else 1 << bits - 1
    result = e.cast(instruction.op, value, f"i{bits}")
    for test, edge, answer in (("ole", low, low), ("oge", high, high - 1), ("uno", 0, not_a_number)):
        result = e.select(e.binary(f"fcmp {test}", value, f"{edge}.0"), splat(f"i{bits}", answer), result)
    return [e.resize(result, type_)]


def _index(e: Emitter, instruction: Instruction) -> list[Code]:
    base, index, scale = e.values(instruction)
    return [e.binary("add", base, e.binary("mul", e.resize(index, "i64", signed=True), scale))]


def pure_call(e: Emitter, instruction: Instruction) -> list[Code]:
    """LLVM's arithmetic intrinsics, and libdevice."""
    values, types = e.values(instruction), [result.type for result in instruction.results]
    if instruction.detail.startswith("__nv_"):
        name = instruction.detail.removeprefix("__nv_")
        return [_libdevice(e, instruction, name if libdevice_address(name) else name.removeprefix("fast_"), values)]
    name = TYPE_SUFFIXES.sub("", instruction.detail.removeprefix("llvm.")).replace("fmuladd", "fma")
    if ".v" in instruction.detail:
        raise Unsupported(f"`{name}` on a vector type", instruction.location)
    if SAME_ON_LANES.fullmatch(name):
        return [e.binary("and", *values) if name == "ptrmask" else _llvm(e, name, types[0], values)]
    if name in WITH_A_FLAG:
        return [e.intrinsic(name, values[0].type, values[0], Code("i1", "false"))]
    if name == "is.fpclass":
        return [e.intrinsic(name, vector("i1"), values[0], word(as_integer(instruction.operands[1]) or 0))]
    if name.endswith(".with.overflow"):
        pair = e.intrinsic(name, f"{{{', '.join(map(vector, types))}}}", *values)
        return [e.let(vector(type_), f"extractvalue {pair}, {index}") for index, type_ in enumerate(types)]
    if name in ("fptosi.sat", "fptoui.sat"):
        return [e.intrinsic(name, vector(types[0]), *values)]
    if name == "powi":
        name, values = "pow", [values[0], e.cast("sitofp", values[1], types[0])]
    return [_c_math(e, instruction, name, values)]


def _llvm(e: Emitter, name: str, type_: str, values: list[Code]) -> Code:
    if (name, type_) == ("fma", "half"):
        exact = _llvm(e, name, "double", [e.cast("fpext", e.cast("fpext", each, "float"), "double") for each in values])
        return e.cast("fptrunc", _nearly_as_float(e, exact), type_)
    result = e.intrinsic(name, vector(type_), *values)
    return _with_gpu_nan(e, result) if name == "sqrt" else result


def _c_math(e: Emitter, instruction: Instruction, name: str, values: list[Code]) -> Code:
    if values[0].element == "double":
        return _libdevice(e, instruction, name, values)
    type_ = instruction.results[0].type
    values = [e.cast("fpext", value, "float") if value.element == "half" else value for value in values]
    result = _libdevice(e, instruction, f"{name}f", values, "float" if type_ == "half" else type_)
    return e.cast("fptrunc", result, type_)


def _libdevice(e: Emitter, instruction: Instruction, name: str, values: list[Code], returns: str = "") -> Code:
    returns = returns or instruction.results[0].type
    stem = name.removesuffix("f") if returns == "float" else name
    if stem in LIBDEVICE_AS_LLVM:
        return _llvm(e, LIBDEVICE_AS_LLVM[stem], returns, values)
    if stem == "rsqrt":
        return e.binary("fdiv", splat(returns, "1.0"), _llvm(e, "sqrt", returns, values))
    address = libdevice_address(name)
    if not address or len(instruction.results) != 1:
        raise Unsupported(f"the function `{name}` in a kernel", instruction.location)
    loop = _lane_loop(e, returns, [value.element for value in values])
    results, arguments = e.spill(len(values)), [e.spill(slot, value) for slot, value in enumerate(values)]
    e.do(
        f"call void {loop}(ptr inttoptr (i64 {address} to ptr), {e.mask}, {', '.join(map(str, [results, *arguments]))})"
    )
    return _with_gpu_nan(e, e.load(vector(returns), results))


def _lane_loop(e: Emitter, returns: str, types: list[str]) -> str:
    """A function that calls a scalar one of this signature for each active lane."""
    name = f"@each.{returns}.{'.'.join(types)}"
    loads = (
        f"%p{n} = getelementptr {type_}, ptr %in{n}, i32 %lane\n%a{n} = load {type_}, ptr %p{n}"
        for n, type_ in enumerate(types)
    )
    inputs = "".join(f", ptr %in{n}" for n in range(len(types)))
    e.unit.definitions[name] = "\n".join(
        [
            f"define internal void {name}(ptr %f, i32 %mask, ptr %out{inputs}) {{",
            "entry: br label %next",
            "next: %left = phi i32 [%mask, %entry], [%rest, %next]",
            "%lane = call i32 @llvm.cttz(i32 %left, i1 true)",
            *loads,
            f"%result = call {returns} %f({', '.join(f'{type_} %a{n}' for n, type_ in enumerate(types))})",
            f"%slot = getelementptr {returns}, ptr %out, i32 %lane",
            f"store {returns} %result, ptr %slot",
            "%below = sub i32 %left, 1\n%rest = and i32 %left, %below\n%more = icmp ne i32 %rest, 0",
            "br i1 %more, label %next, label %done",
            "done: ret void\n}",
        ]
    )
    return name


_WIDENERS: dict[str, Widener] = {
    "add sub mul and or xor fadd fsub fmul icmp fcmp": _plain,
    "fdiv": lambda e, instruction: [_with_gpu_nan(e, *_plain(e, instruction))],
    "shl lshr ashr": _shift,
    "sdiv udiv srem urem": _divide,
    "trunc zext sext fptrunc fpext uitofp sitofp bitcast": _cast,
    "fptosi fptoui": _to_integer,
    "fma": _fma,
    "index": _index,
    "offset": lambda e, instruction: [e.binary("add", *e.values(instruction))],
    "select": lambda e, instruction: [e.select(*e.values(instruction))],
    "fneg": lambda e, instruction: [_negate(e, *e.values(instruction))],
    "frem": lambda e, instruction: [_c_math(e, instruction, "fmod", e.values(instruction))],
}
ARITHMETIC = {op: widener for ops, widener in _WIDENERS.items() for op in ops.split()}
