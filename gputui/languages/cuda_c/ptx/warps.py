"""What the lanes of a warp do together. Without `.sync`, the members are those that are active."""

from gputui.languages.cuda_c.ptx.body import CONVERGENT, Body, Value, instruction
from gputui.languages.cuda_c.ptx.syntax import Statement, members


def _lanes(b: Body, s: Statement) -> Value:
    return b.read(s.operands[-1], "b32") if s.has("sync") else b.call("llvm.nvvm.activemask", "i32")


@instruction("activemask")
def _active(b: Body, s: Statement) -> None:
    b.write(s.operands[0], _lanes(b, s))


@instruction("shfl")
def _shuffle(b: Body, s: Statement) -> None:
    (target, *in_range), mode = members(s.operands[0]), s.has("idx", "up", "down", "bfly")
    value, step, bounds = b.inputs(s)[:3]
    shuffled = b.call(f"llvm.nvvm.shfl.sync.{mode}.i32", "i32", _lanes(b, s), value, step, bounds)
    if in_range:
        lane, step, segment = b.special("laneid"), b.op("and", step, 31), b.op("and", b.op("lshr", bounds, 8), 31)
        base, within = b.op("and", lane, segment), b.op("xor", segment, 31)
        edge = b.op("or", base, b.op("and", bounds, within))
        steps = {"up": "sub", "down": "add", "bfly": "xor"}
        source = b.op(steps[mode], lane, step) if mode in steps else b.op("or", base, b.op("and", step, within))
        b.write(in_range[0], b.op("icmp sge" if mode == "up" else "icmp sle", source, edge))
    b.write(target, shuffled)


@instruction("vote")
def _vote(b: Body, s: Statement) -> None:
    mode = s.has("all", "any", "uni", "ballot")
    name, type_ = f"llvm.nvvm.vote.{mode}.sync", "i32" if mode == "ballot" else "i1"
    b.write(s.operands[0], b.call(name, type_, _lanes(b, s), b.read(s.operands[1], "pred")))


@instruction("match")
def _match(b: Body, s: Statement) -> None:
    value, lanes = b.read(s.operands[1], s.type), _lanes(b, s)
    alike = b.call(f"llvm.nvvm.match.any.sync.{value.type}", "i32", lanes, value)
    agree = b.op("icmp eq", alike, lanes)
    results = (alike,) if s.has("any") else (b.select(agree, lanes, 0), agree)
    for target, result in zip(members(s.operands[0]), results, strict=False):
        b.write(target, result)


@instruction("redux")
def _reduce(b: Body, s: Statement) -> None:
    operation = s.has("add", "and", "or", "xor") or {"u32": "u", "s32": ""}[s.type] + s.has("min", "max")
    total = b.call(
        f"gputui.reduce.{operation}", "i32", _lanes(b, s), b.read(s.operands[1], "b32"), attributes=CONVERGENT
    )
    b.write(s.operands[0], total)


@instruction("elect")
def _elect(b: Body, s: Statement) -> None:
    leader = b.call("llvm.cttz", "i32", _lanes(b, s), Value("i1", "false"))
    for target, result in zip(
        members(s.operands[0]), (leader, b.op("icmp eq", leader, b.special("laneid"))), strict=True
    ):
        b.write(target, result)
