"""Comparing and choosing."""

from gputui.languages.cuda_c.ptx.body import Body, Value, instruction
from gputui.languages.cuda_c.ptx.floats import is_float, unpacked
from gputui.languages.cuda_c.ptx.syntax import Statement, members

UNSIGNED = {"lo": "lt", "ls": "le", "hi": "gt", "hs": "ge"}
ORDERS = ("eq", "ne", "lt", "le", "gt", "ge")
OF_FLOATS = {"num": "ord", "nan": "uno"} | {name: f"o{name}" for name in ORDERS} | {f"{n}u": f"u{n}" for n in ORDERS}
CLASSES = {"finite": 0x1F8, "infinite": 0x204, "number": 0x3FC, "notanumber": 3, "normal": 0x168, "subnormal": 0x90}
"""As masks for `llvm.is.fpclass`. PTX counts zero as normal."""


def _compared(b: Body, s: Statement) -> Value:
    how = s.modifiers[0]
    if is_float(s.type):
        [x], [y] = (unpacked(b, operand, s.type) for operand in s.operands[1:3])
        return b.op(f"fcmp {OF_FLOATS[how]}", x, y)
    sign = "" if how in ("eq", "ne") else "s" if s.type.startswith("s") else "u"
    order = ORDERS[ORDERS.index(UNSIGNED.get(how, how))]
    return b.op(f"icmp {sign}{order}", b.read(s.operands[1], s.type), b.read(s.operands[2], s.type))


def _combined(b: Body, s: Statement, truth: Value) -> Value:
    return b.op(how, truth, b.read(s.operands[3], "pred")) if (how := s.has("and", "or", "xor")) else truth


@instruction("setp")
def _set_predicates(b: Body, s: Statement) -> None:
    truth = _compared(b, s)
    results = _combined(b, s, truth), _combined(b, s, b.op("xor", truth, 1))
    for target, value in zip(members(s.operands[0]), results, strict=False):
        b.write(target, value)


@instruction("set")
def _set(b: Body, s: Statement) -> None:
    true = b.read("1.0" if s.types[0] == "f32" else "-1", s.types[0])
    b.write(s.operands[0], b.select(_combined(b, s, _compared(b, s)), b.convert(true, "i32"), 0))


@instruction("selp slct")
def _select(b: Body, s: Statement) -> None:
    if s.opcode == "selp":
        truth = b.read(s.operands[3], "pred")
    else:
        truth = b.op(
            "fcmp oge" if s.type == "f32" else "icmp sge", *(b.read(each, s.type) for each in (s.operands[3], "0"))
        )
    b.write(s.operands[0], b.select(truth, b.read(s.operands[1], s.types[0]), b.read(s.operands[2], s.types[0])))


@instruction("testp")
def _classify(b: Body, s: Statement) -> None:
    b.write(s.operands[0], b.call("llvm.is.fpclass", "i1", *b.inputs(s), Value("i32", str(CLASSES[s.modifiers[0]]))))
