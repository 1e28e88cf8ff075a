"""Widens arithmetic. Where LLVM leaves a result undefined, these give what the GPU gives."""

from collections.abc import Callable

from gputui.executor.codegen.emitter import Code, Emitter, splat, vector, word
from gputui.ir.code import Instruction, as_integer, bits_of
from gputui.ir.operations import DIVISIONS, Modifier, Op, Routine
from gputui.profile.constants import WARP_SIZE

Widener = Callable[[Emitter, Instruction], list[Code]]

GPU_NAN = "0x7FFFFFFFE0000000"
"""The float32 0x7fffffff, as LLVM spells it."""


def _mnemonic(instruction: Instruction) -> str:
    return instruction.op.name.lower()


def _plain(e: Emitter, instruction: Instruction) -> list[Code]:
    return [e.binary(f"{_mnemonic(instruction)} {instruction.variant or ''}", *e.values(instruction))]


def _with_gpu_nan(e: Emitter, value: Code) -> Code:
    """x86 makes its NaNs negative, so a program would print `-nan`. Sums and products are too common to test."""
    if value.element != "float":
        return value
    return e.select(e.binary("fcmp uno", value, value), splat("float", GPU_NAN), value)


def _negate(e: Emitter, value: Code) -> Code:
    return e.let(value.type, f"fneg {value}")


def _fma(e: Emitter, instruction: Instruction) -> list[Code]:
    a, b, c = e.values(instruction)
    a = _negate(e, a) if Modifier.NEGATE_PRODUCT in instruction.modifiers else a
    c = _negate(e, c) if Modifier.NEGATE_ADDEND in instruction.modifiers else c
    if a.element != "half":
        return [e.intrinsic("fma", a.type, a, b, c)]
    doubles = (e.cast("fpext", e.cast("fpext", each, "float"), "double") for each in (a, b, c))
    return [e.cast("fptrunc", _nearly_as_float(e, e.intrinsic("fma", vector("double"), *doubles)), "half")]


def _shift(e: Emitter, instruction: Instruction) -> list[Code]:
    """A shift by the whole width or more moves every bit out."""
    value, amount = e.values(instruction)
    shifted, bits = e.binary(_mnemonic(instruction), value, amount), bits_of(value.element)
    if 0 <= (as_integer(instruction.operands[1]) or -1) < bits:
        return [shifted]
    emptied = e.binary("ashr", value, bits - 1) if instruction.op is Op.ASHR else splat(value.element, 0)
    return [e.select(e.binary("icmp ult", amount, bits), shifted, emptied)]


def _divide(e: Emitter, instruction: Instruction) -> list[Code]:
    type_, divisor = instruction.results[0].type, as_integer(instruction.operands[1])
    if divisor and divisor > 0 and (divisor.bit_count() == 1 or bits_of(type_) <= 32):
        return _plain(e, instruction)
    signed, remainder = instruction.op in (Op.SDIV, Op.SREM), instruction.op in (Op.SREM, Op.UREM)
    if bits_of(type_) > 64:
        a, b = e.values(instruction)
        return [e.let(a.type, f"call {a.type} {_wide_division(e, _mnemonic(instruction), type_, signed)}({a}, {b})")]
    answers, divisors = (
        e.spill(slot, e.resize(each, "i64", signed)) for slot, each in enumerate(e.values(instruction))
    )
    e.native("divide", answers, divisors, e.mask, word(signed), word(remainder))
    return [e.resize(e.load(vector("i64"), answers), type_)]


def _wide_division(e: Emitter, op: str, type_: str, signed: bool) -> str:
    """A function that divides lane by lane, in 192 bits: at 128, LLVM would call a library that may not be there."""
    name, lanes, extend = f"@{op}.{type_}", vector(type_), "sext" if signed else "zext"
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
        value = _nearly_as_float(e, e.cast(_mnemonic(instruction), value, "double"))
        return [e.cast("fptrunc", value, type_)]
    return [e.cast(_mnemonic(instruction), value, type_)]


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
    bits, signed = max(32, bits_of(type_)), instruction.op is Op.FPTOSI
    low, high = (-(1 << bits - 1), 1 << bits - 1) if signed else (0, 1 << bits)
    not_a_number = 0 if (bits, value.element) == (32, "float") else 1 << bits - 1
    result = e.cast(_mnemonic(instruction), value, f"i{bits}")
    for test, edge, answer in (("ole", low, low), ("oge", high, high - 1), ("uno", 0, not_a_number)):
        result = e.select(e.binary(f"fcmp {test}", value, f"{edge}.0"), splat(f"i{bits}", answer), result)
    return [e.resize(result, type_)]


def _index(e: Emitter, instruction: Instruction) -> list[Code]:
    base, index, scale = e.values(instruction)
    return [e.binary("add", base, e.binary("mul", e.resize(index, "i64", signed=True), scale))]


def _llvm(e: Emitter, instruction: Instruction) -> list[Code]:
    name = instruction.variant_as(Routine).name
    result = e.intrinsic(name, vector(instruction.results[0].type), *e.values(instruction))
    return [_with_gpu_nan(e, result) if name == "sqrt" else result]


def _llvm_with_constant(e: Emitter, instruction: Instruction) -> list[Code]:
    """The constant stays a scalar. As an `i1` it only allows an undefined result, which a GPU never gives."""
    value, constant = instruction.operands
    scalar = Code("i1", "false") if constant.type == "i1" else word(as_integer(constant) or 0)
    return [
        e.intrinsic(instruction.variant_as(Routine).name, vector(instruction.results[0].type), e.value(value), scalar)
    ]


def _llvm_with_overflow(e: Emitter, instruction: Instruction) -> list[Code]:
    types = [vector(result.type) for result in instruction.results]
    pair = e.intrinsic(instruction.variant_as(Routine).name, f"{{{', '.join(types)}}}", *e.values(instruction))
    return [e.let(type_, f"extractvalue {pair}, {index}") for index, type_ in enumerate(types)]


def _rsqrt(e: Emitter, instruction: Instruction) -> list[Code]:
    (value,) = e.values(instruction)
    return [e.binary("fdiv", splat(value.element, "1.0"), _with_gpu_nan(e, e.intrinsic("sqrt", value.type, value)))]


def _remainder(e: Emitter, instruction: Instruction) -> list[Code]:
    return _scalar_routine(e, instruction, "fmod" if instruction.results[0].type == "double" else "fmodf")


def _scalar_routine(e: Emitter, instruction: Instruction, name: str) -> list[Code]:
    """Calls libdevice's function for each lane. It has no float16, so those are computed as float32."""
    values = [e.cast("fpext", each, "float") if each.element == "half" else each for each in e.values(instruction)]
    type_ = instruction.results[0].type
    returns = "float" if type_ == "half" else type_
    loop, function = _lane_loop(e, returns, [value.element for value in values]), e.address_of(f"__nv_{name}")
    slots = [e.spill(len(values)), *(e.spill(slot, value) for slot, value in enumerate(values))]
    e.do(f"call void {loop}({function}, {e.mask}, {', '.join(map(str, slots))})")
    return [e.cast("fptrunc", _with_gpu_nan(e, e.load(vector(returns), slots[0])), type_)]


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


WIDENERS: dict[Op, Widener] = {
    **dict.fromkeys(
        (Op.ADD, Op.SUB, Op.MUL, Op.AND, Op.OR, Op.XOR, Op.FADD, Op.FSUB, Op.FMUL, Op.ICMP, Op.FCMP), _plain
    ),
    **dict.fromkeys((Op.SHL, Op.LSHR, Op.ASHR), _shift),
    **dict.fromkeys(DIVISIONS, _divide),
    **dict.fromkeys((Op.TRUNC, Op.ZEXT, Op.SEXT, Op.FPTRUNC, Op.FPEXT, Op.UITOFP, Op.SITOFP, Op.BITCAST), _cast),
    **dict.fromkeys((Op.FPTOSI, Op.FPTOUI), _to_integer),
    Op.FDIV: lambda e, instruction: [_with_gpu_nan(e, *_plain(e, instruction))],
    Op.FREM: _remainder,
    Op.FMA: _fma,
    Op.INDEX: _index,
    Op.OFFSET: lambda e, instruction: [e.binary("add", *e.values(instruction))],
    Op.SELECT: lambda e, instruction: [e.select(*e.values(instruction))],
    Op.FNEG: lambda e, instruction: [_negate(e, *e.values(instruction))],
    Op.LLVM: _llvm,
    Op.LLVM_WITH_CONSTANT: _llvm_with_constant,
    Op.LLVM_WITH_OVERFLOW: _llvm_with_overflow,
    Op.RSQRT: _rsqrt,
    Op.LIBDEVICE: lambda e, instruction: _scalar_routine(e, instruction, instruction.variant_as(Routine).name),
}
