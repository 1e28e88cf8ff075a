"""The tensor cores' instructions. With `.wmma`, which only our mma.h writes, any GPU that has the types will do."""

from gputui.ir.intrinsics import INTRINSICS
from gputui.ir.matrices import Rearrangement
from gputui.languages.cuda_c.ptx.body import CONVERGENT, PURE, Body, Value, instruction
from gputui.languages.cuda_c.ptx.syntax import Lacking, Statement, members

OF_THE_WARP = f"{PURE} convergent"


@instruction("mma")
def _multiply(b: Body, s: Statement) -> None:
    shape = next(each for each in s.modifiers if each.startswith("m") and "n8k" in each) if "n8k" in s.name else ""
    types = [s.has("xor", "and") if each == "b1" else each for each in s.types]
    name = f"gputui.{s.has('wmma') or 'mma'}.{shape}.{'.'.join(types)}"
    if name not in INTRINSICS or s.has("sp") or ".row.col" not in s.name:
        raise Lacking
    register = "b64" if "f64" in types else "b32"
    targets, *factors = map(members, s.operands)
    inputs = [b.read(each, register) for operand in factors for each in operand]
    results = b.call_for_many(name, [inputs[0].type] * len(targets), *inputs, attributes=OF_THE_WARP)
    for target, result in zip(targets, results, strict=True):
        b.write(target, result)


def _rearranged(b: Body, how: Rearrangement, words: list[Value], count: int) -> list[Value]:
    return b.call_for_many(f"gputui.rearrange.{how.name}", ["i32"] * count, *words, attributes=OF_THE_WARP)


def _count(s: Statement, registers: list[str]) -> int:
    if not (s.has("m8n8") and s.type == "b16" and s.has(f"x{len(registers)}") and len(registers) in (1, 2, 4)):
        raise Lacking
    return len(registers)


@instruction("ldmatrix")
def _load(b: Body, s: Statement) -> None:
    targets, address = members(s.operands[0]), b.address(s.operands[1], bool(s.has("shared")))
    count = _count(s, targets)
    rows = b.call_for_many(f"gputui.load_rows.x{count}", ["i32"] * 4, address, attributes=CONVERGENT)
    fragments = _rearranged(b, Rearrangement("to_fragments", count, bool(s.has("trans"))), rows, count)
    for target, fragment in zip(targets, fragments, strict=True):
        b.write(target, fragment)


@instruction("stmatrix")
def _store(b: Body, s: Statement) -> None:
    sources, address = members(s.operands[1]), b.address(s.operands[0], bool(s.has("shared")))
    how = Rearrangement("to_rows", _count(s, sources), bool(s.has("trans")))
    rows = _rearranged(b, how, [b.read(each, "b32") for each in sources], 4)
    b.call(f"gputui.store_rows.x{how.matrices}", "void", address, *rows, attributes=CONVERGENT)


@instruction("movmatrix")
def _transpose(b: Body, s: Statement) -> None:
    b.write(s.operands[0], _rearranged(b, Rearrangement("between_fragments", 1, True), b.inputs(s, "b32"), 1)[0])
