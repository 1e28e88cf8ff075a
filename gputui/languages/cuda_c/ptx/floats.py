"""Arithmetic on floats, and conversions between all types."""

from gputui.languages.cuda_c.ptx.body import FLOATS, Body, Value, instruction
from gputui.languages.cuda_c.ptx.syntax import Lacking, Statement, bits_in

MODES = {"rn": "rn", "rz": "rz", "rm": "rd", "rp": "ru"}
"""PTX's ways to round, and libdevice's names for them."""
TO_WHOLE = {"rni": "roundeven", "rzi": "trunc", "rmi": "floor", "rpi": "ceil"}
WHOLE_NAMES = {"s32": "int", "u32": "uint", "s64": "ll", "u64": "ull"}
FUNCTIONS = {"sin": "fast_sinf", "cos": "fast_cosf", "lg2": "fast_log2f", "ex2": "exp2f", "tanh": "fast_tanhf"}
IN_LLVM = {"abs": "fabs", "min": "minimumnum", "max": "maximumnum", "sqrt": "sqrt", "fma": "fma", "mad": "fma"}


def is_float(type_: str) -> bool:
    return "f" in type_


def unpacked(b: Body, operand: str, type_: str) -> list[Value]:
    """A pair gives two values. A bfloat16 is worked on as a float."""
    value = b.read(operand, type_)
    if type_ in FLOATS:
        return [value]
    halves = [b.convert(b.op("lshr", value, shift), "i16") for shift in range(0, value.bits, 16)]
    if type_.startswith("bf"):
        return [b.convert(b.op("shl", b.convert(each, "i32"), 16), "float") for each in halves]
    return [b.convert(each, "half") for each in halves]


def _packed(b: Body, values: list[Value], type_: str) -> Value:
    narrow = [_bfloat16(b, each) if type_.startswith("bf") else each for each in values]
    if len(narrow) == 1:
        return narrow[0]
    low, high = (b.convert(each, "i32") for each in narrow)
    return b.op("or", low, b.op("shl", high, 16))


def _bfloat16(b: Body, value: Value) -> Value:
    bits = b.convert(value, "i32")
    rounded = b.op("lshr", b.op("add", b.op("add", bits, 0x7FFF), b.op("and", b.op("lshr", bits, 16), 1)), 16)
    return b.convert(b.select(b.op("fcmp ord", value, value), rounded, 0x7FFF), "i16")


def _resized(b: Body, value: Value, type_: str) -> Value:
    return b.cast("fpext" if value.bits < Value(type_, "").bits else "fptrunc", value, type_)


def _limited(b: Body, s: Statement, value: Value) -> Value:
    if s.has("sat", "relu"):
        value = b.call("llvm.maxnum", value.type, value, Value(value.type, "0.0"))
    return b.call("llvm.minnum", value.type, value, Value(value.type, "1.0")) if s.has("sat") else value


@instruction("fma rcp sqrt rsqrt sin cos lg2 ex2 tanh copysign")
def calculate(b: Body, s: Statement) -> None:
    columns = zip(*(unpacked(b, operand, s.type) for operand in s.operands[1:]), strict=True)
    results = (_flushed(b, s, _result(b, s, *(_flushed(b, s, x) for x in each))) for each in columns)
    b.write(s.operands[0], _packed(b, [_limited(b, s, each) for each in results], s.type))


def _flushed(b: Body, s: Statement, value: Value) -> Value:
    """With `.ftz`, a float too small to be normal counts as zero."""
    if not (s.has("ftz") and s.type == "f32"):
        return value
    bits = b.convert(value, "i32")
    is_normal = b.op("icmp ne", b.op("and", bits, 0x7F800000), 0)
    return b.convert(b.select(is_normal, bits, b.op("and", bits, 0x80000000)), "float")


def _result(b: Body, s: Statement, x: Value, *others: Value) -> Value:
    opcode, rounding, is_double = s.opcode, s.has(*MODES), x.type == "double"
    if rounding and rounding != "rn":
        if s.type not in ("f32", "f64"):
            raise Lacking
        name = ("fma" if is_double else "fmaf") if opcode in ("fma", "mad") else "fd"[is_double] + opcode
        return b.call(f"__nv_{name}_{MODES[rounding]}", x.type, x, *others)
    if opcode in FUNCTIONS:
        return _resized(b, b.call(f"__nv_{FUNCTIONS[opcode]}", "float", _resized(b, x, "float")), x.type)
    if opcode == "rsqrt":
        return b.call("__nv_rsqrt" if is_double else "__nv_rsqrtf", x.type, x)
    if opcode == "neg":
        return b.let(x.type, f"fneg {x}")
    if opcode == "copysign":
        return b.call("llvm.copysign", x.type, *others, x)
    if opcode in IN_LLVM:
        name = f"{opcode}imum" if s.has("NaN") else IN_LLVM[opcode]
        return b.call(f"llvm.{name}", x.type, x, *others)
    flags = " afn" if s.has("approx", "full") else "" if rounding else " contract"
    return b.op(f"fdiv{flags}", Value(x.type, "1.0"), x) if opcode == "rcp" else b.op(f"f{opcode}{flags}", x, *others)


@instruction("cvt")
def _convert(b: Body, s: Statement) -> None:
    to, source = s.types
    if not is_float(to):
        whole = _rounded_to_whole(b, s) if is_float(source) else b.read(s.operands[1], source)
        signed = (to if is_float(source) else source).startswith("s")
        whole = b.convert(whole, "i64", signed)
        if s.has("sat") or (is_float(source) and bits_in(to) < 32):
            whole = _clamped(b, whole, signed, to)
        return b.write(s.operands[0], b.convert(whole, f"i{bits_in(to)}"), to.startswith("s"))
    if to == "tf32":
        bits = b.read(s.operands[1], "b32")
        half = 0x1000 if s.has("rna") else b.op("add", b.op("and", b.op("lshr", bits, 13), 1), 0xFFF)
        return b.write(s.operands[0], b.op("and", bits if s.has("rz") else b.op("add", bits, half), ~0x1FFF))
    values = [_limited(b, s, _to_float(b, s, operand)) for operand in reversed(s.operands[1:])]
    return b.write(s.operands[0], _packed(b, values, to))


def _clamped(b: Body, value: Value, signed: bool, to: str) -> Value:
    bits = bits_in(to) - to.startswith("s")
    if signed:
        value = b.call("llvm.smax", "i64", value, Value("i64", str(-(1 << bits) if to.startswith("s") else 0)))
    return value if bits == 64 else b.call(f"llvm.{'us'[signed]}min", "i64", value, Value("i64", str((1 << bits) - 1)))


def _rounded_to_whole(b: Body, s: Statement) -> Value:
    to, source = s.types
    [value], bits = unpacked(b, s.operands[1], source), max(32, bits_in(to))
    value = _resized(b, value, "double" if source == "f64" else "float")
    name = f"__nv_{value.type}2{WHOLE_NAMES[f'{to[0]}{bits}']}_{MODES[s.has(*TO_WHOLE)[:2]]}"
    return b.call(name, f"i{bits}", value)


def _to_float(b: Body, s: Statement, operand: str) -> Value:
    to, source = s.types
    wanted, rounding = FLOATS.get(to.removesuffix("x2"), "float"), s.has("rz", "rm", "rp")
    if rounding and to not in ("f32", "f64"):
        raise Lacking
    if not is_float(source):
        signed, bits = source.startswith("s"), max(32, bits_in(source))
        whole = b.convert(b.read(operand, source), f"i{bits}", signed)
        if rounding:
            return b.call(f"__nv_{WHOLE_NAMES[f'{source[0]}{bits}']}2{wanted}_{MODES[rounding]}", wanted, whole)
        return b.cast("sitofp" if signed else "uitofp", whole, wanted)
    [value] = unpacked(b, operand, source)
    if how := s.has(*TO_WHOLE):
        value = b.call(f"llvm.{TO_WHOLE[how]}", value.type, value)
    if rounding and (source, to) == ("f64", "f32"):
        return b.call(f"__nv_double2float_{MODES[rounding]}", "float", value)
    return _resized(b, value, wanted)
