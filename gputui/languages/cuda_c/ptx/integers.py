"""Arithmetic on integers, and operations on their bits."""

from functools import reduce

from gputui.languages.cuda_c.ptx import floats
from gputui.languages.cuda_c.ptx.body import CARRY, Body, Value, instruction, word
from gputui.languages.cuda_c.ptx.syntax import Lacking, Statement, bits_in, members, number

HIGH_PRODUCTS = {"s32": "mulhi", "u32": "umulhi", "s64": "mul64hi", "u64": "umul64hi"}


def _sign(s: Statement) -> str:
    return "s" if s.type.startswith("s") else "u"


def _like(value: Value, constant: int) -> Value:
    return Value(value.type, str(constant))


def _shifted(b: Body, op: str, value: Value, amount: Value) -> Value:
    """Unlike C's, PTX's shifts are defined for any amount."""
    most = b.convert(b.call("llvm.umin", amount.type, amount, _like(amount, value.bits - 1)), value.type)
    shifted = b.op(op, value, most)
    return shifted if op == "ashr" else b.select(b.op("icmp ult", amount, value.bits), shifted, 0)


def _ones(b: Body, like: Value, count: Value) -> Value:
    return b.op("xor", _shifted(b, "shl", _like(like, -1), count), -1)


def _product(b: Body, s: Statement) -> Value:
    x, y = (b.read(operand, s.type) for operand in s.operands[1:3])
    signed, half = _sign(s) == "s", s.has("hi", "wide")
    if s.opcode.endswith("24"):
        x, y = (
            b.convert(b.op("ashr" if signed else "lshr", b.op("shl", each, 8), 8), "i64", signed) for each in (x, y)
        )
        return b.convert(b.op("lshr", b.op("mul", x, y), 16 if half else 0), "i32")
    if half == "hi" and s.type in HIGH_PRODUCTS:
        return b.call(f"__nv_{HIGH_PRODUCTS[s.type]}", x.type, x, y)
    wide = f"i{x.bits * (2 if half else 1)}"
    whole = b.op("mul", b.convert(x, wide, signed), b.convert(y, wide, signed))
    return b.convert(b.op("lshr", whole, x.bits), x.type) if half == "hi" else whole


@instruction("add sub addc subc mul mul24 mad mad24 madc")
def _sum(b: Body, s: Statement) -> None:
    if floats.is_float(s.type):
        return floats.calculate(b, s)
    if s.opcode.startswith("mul"):
        return b.write(s.operands[0], _product(b, s))
    op, x = "sub" if s.opcode.startswith("sub") else "add", _product(b, s) if "mad" in s.opcode else b.inputs(s)[0]
    y = b.read(s.operands[-1], f"b{x.bits}")
    total = b.call(f"llvm.s{op}.sat", x.type, x, y) if s.has("sat") else b.op(op, x, y)
    carries = b.op("icmp ult", x, y) if op == "sub" else b.op("icmp ult", total, y)
    if s.opcode.endswith("c"):
        before, total = total, b.op(op, total, b.convert(b.raw(CARRY), x.type))
        carries = b.op("or", carries, b.op("icmp ugt" if op == "sub" else "icmp ult", total, before))
    if s.has("cc"):
        b.write(CARRY, carries)
    return b.write(s.operands[0], total)


@instruction("div rem min max abs neg")
def _by_sign(b: Body, s: Statement) -> None:
    if floats.is_float(s.type):
        return floats.calculate(b, s)
    x, *others = b.inputs(s)
    results = {
        "abs": lambda: b.call("llvm.abs", x.type, x, Value("i1", "false")),
        "neg": lambda: b.op("sub", _like(x, 0), x),
        **dict.fromkeys(("div", "rem"), lambda: b.op(_sign(s) + s.opcode, x, *others)),
        **dict.fromkeys(("min", "max"), lambda: b.call(f"llvm.{_sign(s)}{s.opcode}", x.type, x, *others)),
    }
    return b.write(s.operands[0], results[s.opcode]())


@instruction("sad")
def _difference(b: Body, s: Statement) -> None:
    x, y, total = b.inputs(s)
    most, least = (b.call(f"llvm.{_sign(s)}{which}", x.type, x, y) for which in ("max", "min"))
    b.write(s.operands[0], b.op("add", total, b.op("sub", most, least)))


@instruction("dp4a dp2a")
def _dot_product(b: Body, s: Statement) -> None:
    def piece(value: Value, type_: str, bits: int, index: int) -> Value:
        return b.convert(b.convert(b.op("lshr", value, bits * index), f"i{bits}"), "i32", type_ == "s32")

    (x, y, total), count = b.inputs(s), int(s.opcode[2])
    for index in range(count):
        factors = piece(x, s.types[0], 32 // count, index), piece(y, s.types[1], 8, index + 2 * bool(s.has("hi")))
        total = b.op("add", total, b.op("mul", *factors))
    b.write(s.operands[0], total)


@instruction("and or xor")
def _logic(b: Body, s: Statement) -> None:
    b.write(s.operands[0], b.op(s.opcode, *b.inputs(s)))


@instruction("not cnot")
def _negation(b: Body, s: Statement) -> None:
    [x] = b.inputs(s)
    b.write(s.operands[0], b.op("xor", x, -1) if s.opcode == "not" else b.op("icmp eq", x, 0))


@instruction("lop3")
def _truth_table(b: Body, s: Statement) -> None:
    def chosen(inputs: list[Value], table: int) -> Value:
        if not inputs:
            return word(-(table & 1))
        no, yes = chosen(inputs[1:], table), chosen(inputs[1:], table >> 2 ** (len(inputs) - 1))
        return b.op("xor", no, b.op("and", inputs[0], b.op("xor", no, yes)))

    if (table := number(s.operands[4])) is None:
        raise Lacking
    b.write(s.operands[0], chosen(b.inputs(s)[:3], table))


@instruction("shl shr")
def _shift(b: Body, s: Statement) -> None:
    op = "shl" if s.opcode == "shl" else "ashr" if _sign(s) == "s" else "lshr"
    b.write(s.operands[0], _shifted(b, op, b.read(s.operands[1], s.type), b.read(s.operands[2], "u32")))


@instruction("shf")
def _funnel_shift(b: Body, s: Statement) -> None:
    low, high, amount = b.inputs(s)
    shifted = b.call(f"llvm.fsh{s.has('l', 'r')}", "i32", high, low, amount)
    if s.has("clamp"):
        shifted = b.select(b.op("icmp ult", amount, 32), shifted, low if s.has("l") else high)
    b.write(s.operands[0], shifted)


@instruction("popc clz brev")
def _of_all_bits(b: Body, s: Statement) -> None:
    [x], name = b.inputs(s), {"popc": "ctpop", "clz": "ctlz", "brev": "bitreverse"}[s.opcode]
    b.write(s.operands[0], b.call(f"llvm.{name}", x.type, x, *[Value("i1", "false")] * (name == "ctlz")))


@instruction("bfind")
def _highest_bit(b: Body, s: Statement) -> None:
    [x] = b.inputs(s)
    x = b.op("xor", x, b.op("ashr", x, x.bits - 1)) if _sign(s) == "s" else x
    zeros = b.call("llvm.ctlz", x.type, x, Value("i1", "false"))
    place = b.op("sub", _like(x, x.bits - 1), zeros)
    b.write(s.operands[0], b.select(b.op("icmp ne", x, 0), zeros, -1) if s.has("shiftamt") else place)


@instruction("bfe")
def _extract(b: Body, s: Statement) -> None:
    x, (start, length) = (
        b.read(s.operands[1], s.type),
        (b.op("and", b.read(each, "u32"), 255) for each in s.operands[2:]),
    )
    if _sign(s) == "u":
        return b.write(s.operands[0], b.op("and", _shifted(b, "lshr", x, start), _ones(b, x, length)))
    spare = b.call("llvm.usub.sat", "i32", word(x.bits), length)
    return b.write(s.operands[0], _shifted(b, "ashr", _shifted(b, "shl", _shifted(b, "ashr", x, start), spare), spare))


@instruction("bfi")
def _insert(b: Body, s: Statement) -> None:
    field, into = (b.read(each, s.type) for each in s.operands[1:3])
    start, length = (b.op("and", b.read(each, "u32"), 255) for each in s.operands[3:])
    mask = _shifted(b, "shl", _ones(b, into, length), start)
    inserted = b.op("and", _shifted(b, "shl", field, start), mask)
    b.write(s.operands[0], b.op("or", inserted, b.op("and", into, b.op("xor", mask, -1))))


@instruction("bmsk")
def _mask(b: Body, s: Statement) -> None:
    start, length = (b.op("and", each, 31) if s.has("wrap") else each for each in b.inputs(s))
    b.write(s.operands[0], _shifted(b, "shl", _ones(b, start, length), start))


@instruction("prmt")
def _permute(b: Body, s: Statement) -> None:
    if len(s.modifiers) > 1:
        raise Lacking
    x, y, selector = b.inputs(s)
    picked = b.call("__nv_byte_perm", "i32", x, y, b.op("and", selector, 0x7777))
    nibbles = (b.op("shl", b.op("and", selector, 8 << 4 * index), 4 * index + 4) for index in range(4))
    wanted = reduce(lambda one, other: b.op("or", one, other), nibbles)  # The top bit of each byte that shows its sign.
    spread, signs = (b.op("mul", b.op("lshr", each, 7), 255) for each in (wanted, b.op("and", wanted, picked)))
    b.write(s.operands[0], b.op("or", signs, b.op("and", picked, b.op("xor", spread, -1))))


@instruction("mov")
def _move(b: Body, s: Statement) -> None:
    """Either side may be a vector of narrower registers."""
    targets, sources = map(members, s.operands)
    if len(sources) == 1:
        whole = b.convert(b.read(sources[0], s.type), f"i{bits_in(s.type)}")
    else:
        bits, whole = bits_in(s.type) // len(sources), Value(f"i{bits_in(s.type)}", "0")
        for index, source in enumerate(sources):
            whole = b.op("or", whole, b.op("shl", b.convert(b.read(source, f"b{bits}"), whole.type), bits * index))
    bits = whole.bits // len(targets)
    for index, target in enumerate(targets):
        b.write(target, b.convert(b.op("lshr", whole, bits * index), f"i{bits}"))
