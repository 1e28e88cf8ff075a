"""The second tier's loads and stores, which call no native code while a site repeats itself.

An address is the same for all lanes, but for one index. How that index lies across the lanes is its *shape*. Once the
native code has checked and priced a shape, it arms the site's `Shortcut`. An access of that shape then needs only one
test of lane 0's address, and one count. Any other goes the usual way, as do those that the caches' samples take, so
both tiers give the same counts.
"""

import ctypes
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

from gputui.executor import abi
from gputui.executor.codegen.emitter import WARP, Code, Emitter, splat, vector, word
from gputui.ir.code import Constant, Instruction, Register, Value, as_integer, bytes_of
from gputui.ir.operations import MATRIX_LANES, Op
from gputui.profile.constants import LINE_BYTES, WARP_SIZE

SPACES = {"global": abi.Space.GLOBAL, "shared": abi.Space.SHARED, "constant": abi.Space.CONSTANT}
KEPLER = 3
RARELY = ', !prof !{!"branch_weights", i32 1, i32 1000}'
USUALLY = ', !prof !{!"branch_weights", i32 1000, i32 1}'
FAR_INDEX = -1 << 30
"""Without these bits, no difference between two indices overflows, whatever their sign."""
GOLDEN_RATIO = 0x9E3779B1 - 2**32
PREFETCH_BYTES = 256
EIGHTS = range(WARP_SIZE // 8)


class Term(NamedTuple):
    """An address is a sum of these."""

    value: Value
    scale: int
    is_signed: bool


def is_inlined(e: Emitter, access: Instruction) -> bool:
    space = (e.unit.inline_spaces or {}).get(access)
    has_wide_banks = space == "shared" and e.unit.device.compute_capability[0] == KEPLER
    return space in SPACES and not (access.is_volatile or has_wide_banks or access.modifiers in MATRIX_LANES)


def load(e: Emitter, access: Instruction, site: Code, as_usual: Callable[[Code], None]) -> list[Code]:
    """`as_usual` leaves the values in scratch slot 1."""
    types, width = [each.type for each in access.results], bytes_of(access.results[0].type)
    runs, alike, scattered, spilt, after = (e.name() for _ in range(5))
    start = _enter(e, access, site, as_usual, spilt)
    _choose(e, site, {abi.LanePattern.RUNS_OF_EIGHT: runs, abi.LanePattern.EIGHTS_ALIKE: alike}, scattered)
    sources = {}
    for label, read in ((runs, _run_of_eight), (alike, _eight_alike)):
        e.do(f"{label}:")
        eights = _eights(e, site, start)
        sources[label] = [
            _joined(e, type_, [read(e, type_, e.at(each, part * width)) for each in eights])
            for part, type_ in enumerate(types)
        ]
        e.do(f"br label %{after}")
    e.do(f"{scattered}:")
    e.native(f"gather_{width}", WARP, site, start, word(len(types)), e.spill(1))
    e.do(f"br label %{spilt}\n{spilt}:")
    sources[spilt] = [e.load(vector(type_), e.at(e.spill(1), n * WARP_SIZE * width)) for n, type_ in enumerate(types)]
    e.do(f"br label %{after}\n{after}:")
    return [_phi(e, {label: values[part] for label, values in sources.items()}) for part in range(len(types))]


def store(e: Emitter, access: Instruction, site: Code, values: list[Code], as_usual: Callable[[Code], None]) -> None:
    runs, scattered, after = (e.name() for _ in range(3))
    width = bytes_of(values[0].element)
    if e.frame.polling:
        e.increase(e.field(abi.Worker, "changes"), 1)
    start = _enter(e, access, site, as_usual, after)
    _choose(e, site, {abi.LanePattern.RUNS_OF_EIGHT: runs}, scattered)
    e.do(f"{runs}:")
    eights = _eights(e, site, start)
    for part, value in enumerate(values):
        for eight, at in enumerate(eights):
            e.store(_shuffled(e, value.element, value, value, range(8 * eight, 8 * eight + 8)), e.at(at, part * width))
    e.do(f"br label %{after}\n{scattered}:")
    e.native(f"scatter_{width}", WARP, site, start, word(len(values)), e.spill(1, *values))
    e.do(f"br label %{after}\n{after}:")


def _enter(e: Emitter, access: Instruction, site: Code, as_usual: Callable[[Code], None], otherwise: str) -> Code:
    """Goes on, with where lane 0's bytes lie, if the shortcut is open. If not, goes the usual way to `otherwise`."""
    assert e.unit.inline_spaces
    space, usual, direct = SPACES[e.unit.inline_spaces[access]], e.name(), e.name()
    terms = _terms(e, access.operands[0])
    lanes, varying = (
        [e.value(each.value) for each in terms],
        [each[:2] for each in terms if isinstance(each.value, Register)],
    )
    lowest = _sum(e, terms, [e.let(each.element, f"extractelement {each}, i32 0") for each in lanes])
    shape = _shape(e, site, *(varying[0] if len(varying) == 1 else (_without_offset(e, access.operands[0]), 1)))
    tests = [
        e.binary("icmp eq", shape, _field(e, site, "armed")),
        e.binary("icmp ule", e.binary("sub", lowest, _field(e, site, "earliest")), _field(e, site, "leeway")),
        e.binary("icmp eq", e.binary("and", lowest, e.unit.sites[int(site.name)].align - 1), 0),
        *([_is_not_sampled(e, site, lowest)] if space == abi.Space.GLOBAL else []),
    ]
    e.do(
        f"br {reduce(lambda one, other: e.binary('and', one, other), tests)}, label %{direct}, label %{usual}{USUALLY}"
    )
    e.do(f"{usual}:")
    as_usual(
        _sum(
            e,
            terms,
            [
                _hidden(e, each) if isinstance(term.value, Register) else each
                for term, each in zip(terms, lanes, strict=True)
            ],
        )
    )
    e.native("arm", WARP, site, lowest, e.mask, shape, word(space))
    e.do(f"br label %{otherwise}\n{direct}:")
    phase = e.binary("and", lowest, LINE_BYTES - 1 if space == abi.Space.GLOBAL else 3)
    e.increase(e.let("ptr", f"getelementptr i64, {_place(e, site, 'hits')}, {phase}"), 1)
    offset = e.binary("add", lowest, _field(e, site, "to_host"))
    if space == abi.Space.SHARED:
        return e.let("ptr", f"getelementptr i8, ptr %shared, {offset}")
    start = e.cast("inttoptr", offset, "ptr")
    if space == abi.Space.GLOBAL and e.block in e.frame.nodes:
        for each in _eights(e, site, start)[::2]:  # The next blocks follow more rows than a CPU's own prefetcher can.
            e.do(f"call void @llvm.prefetch({e.at(each, PREFETCH_BYTES)}, i32 0, i32 2, i32 1)")
    return start


def _terms(e: Emitter, value: Value, scale: int = 1) -> list[Term]:
    made_by = _definition(e, value)
    if made_by and made_by.op in (Op.INDEX, Op.OFFSET, Op.ADD) and value.type == "i64":
        factor = as_integer(made_by.operands[2]) if made_by.op is Op.INDEX else 1
        if factor is not None:
            return _terms(e, made_by.operands[0], scale) + _terms(e, made_by.operands[1], scale * factor)
    if made_by and made_by.op in (Op.SEXT, Op.ZEXT) and (made_by.operands[0].type, value.type) == ("i32", "i64"):
        return [Term(made_by.operands[0], scale, made_by.op is Op.SEXT)]
    return [Term(value, scale, True)]


def _sum(e: Emitter, terms: list[Term], values: list[Code]) -> Code:
    parts = (
        e.binary("mul", e.resize(value, "i64", term.is_signed), term.scale)
        for term, value in zip(terms, values, strict=True)
    )
    return reduce(lambda one, other: e.binary("add", one, other), parts)


def _hidden(e: Emitter, value: Code) -> Code:
    """From the optimiser, which would otherwise work out all 32 addresses before it knows that they are needed."""
    e.do(f"store volatile {value}, {e.spill(2)}")
    return e.let(value.type, f"load volatile {value.type}, {e.spill(2)}")


def _definition(e: Emitter, value: Value) -> Instruction | None:
    """Only in the current block are an instruction's operands sure to be at hand."""
    return next((each for each in e.block.instructions if value in each.results and each.op is not Op.PHI), None)


def _without_offset(e: Emitter, address: Value) -> Value:
    while (
        (made_by := _definition(e, address)) and made_by.op is Op.OFFSET and isinstance(made_by.operands[1], Constant)
    ):
        address = made_by.operands[0]
    return address


def _shape(e: Emitter, site: Code, index: Value, scale: int) -> Code:
    """All ones if there can be no shortcut."""
    if (index, scale) in e.shapes:
        return e.shapes[index, scale]
    lanes, changed, after = e.value(index), e.name(), e.name()
    lanes = lanes if index.type in ("i32", "i64") else e.resize(lanes, "i32", signed=True)
    offsets = e.binary("sub", lanes, e.broadcast(e.let(lanes.element, f"extractelement {lanes}, i32 0")))
    far = e.binary("and", lanes, FAR_INDEX if lanes.element == "i32" else 0)
    differences = e.binary("or", e.binary("xor", offsets, e.load(lanes.type, _place(e, site, "shape_offsets"))), far)
    moved = e.binary("and", e.bits(e.binary("icmp ne", differences, 0)), e.mask)
    mask = e.binary("or", e.resize(e.mask, "i64"), Code("i64", "%observed"))
    news = e.binary("or", e.resize(moved, "i64"), e.binary("xor", mask, _field(e, site, "shape_mask")))
    known, same = _field(e, site, "shape"), e.name()
    e.do(f"br label %{same}\n{same}:")
    e.do(f"br {e.binary('icmp ne', news, 0)}, label %{changed}, label %{after}{RARELY}\n{changed}:")
    is_far = e.binary("icmp ne", e.binary("and", e.bits(e.binary("icmp ne", far, splat(far.element, 0))), e.mask), 0)
    is_shapeless = e.binary("or", is_far, e.binary("icmp ne", e.binary("and", mask, 1 << 32 | 1), 1))
    fresh = e.binary("add", known, 1)
    e.store(fresh, _place(e, site, "shape"))
    e.store(e.select(is_shapeless, Code("i64", "0"), mask), _place(e, site, "shape_mask"))
    e.store(offsets, _place(e, site, "shape_offsets"))
    number = e.select(is_shapeless, Code("i64", "-1"), fresh)
    e.do(f"br label %{after}\n{after}:")
    e.shapes[index, scale] = _phi(e, {same: known, changed: number})
    return e.shapes[index, scale]


def _is_not_sampled(e: Emitter, site: Code, lowest: Code) -> Code:
    """The twin of `sampled` in native/trace.h."""
    probes = e.load("<8 x i32>", _place(e, site, "probes"))
    physical = e.let(probes.type, f"add {probes}, {_eight_of(e, e.resize(lowest, 'i32')).name}")
    lines = e.let(probes.type, f"lshr {physical}, splat (i32 {LINE_BYTES.bit_length() - 1})")
    hashes = e.let(probes.type, f"mul {lines}, splat (i32 {GOLDEN_RATIO})")
    below = _eight_of(e, Code("i32", "%sampled_below"))
    chosen = e.let("i8", f"bitcast {e.let('<8 x i1>', f'icmp ult {hashes}, {below.name}')} to i8")
    return e.binary("icmp eq", chosen, 0)


def _choose(e: Emitter, site: Code, labels: dict[int, str], otherwise: str) -> None:
    cases = " ".join(f"i64 {int(pattern)}, label %{label}" for pattern, label in labels.items())
    weights = f'!prof !{{!"branch_weights", i32 1{", i32 50" * len(labels)}}}'
    e.do(f"switch {_field(e, site, 'lanes')}, label %{otherwise} [{cases}], {weights}")


def _place(e: Emitter, site: Code, name: str, offset: int = 0) -> Code:
    offset += int(site.name) * ctypes.sizeof(abi.Shortcut) + getattr(abi.Shortcut, name).offset
    return e.at(Code("ptr", "%shortcuts"), offset)


def _field(e: Emitter, site: Code, name: str, offset: int = 0) -> Code:
    return e.load("i64", _place(e, site, name, offset))


def _eights(e: Emitter, site: Code, start: Code) -> list[Code]:
    return [
        start,
        *(e.let("ptr", f"getelementptr i8, {start}, {_field(e, site, 'eights', 8 * n)}") for n in EIGHTS[1:]),
    ]


def _run_of_eight(e: Emitter, type_: str, at: Code) -> Code:
    return e.load(f"<8 x {type_}>", at)


def _eight_alike(e: Emitter, type_: str, at: Code) -> Code:
    return _eight_of(e, e.load(type_, at))


def _eight_of(e: Emitter, scalar: Code) -> Code:
    single = e.let(type_ := f"<8 x {scalar.type}>", f"insertelement {type_} poison, {scalar}, i32 0")
    return _shuffled(e, scalar.type, single, single, [0] * 8)


def _joined(e: Emitter, type_: str, eights: list[Code]) -> Code:
    low, high = (_shuffled(e, type_, one, other, range(16)) for one, other in (eights[:2], eights[2:]))
    return _shuffled(e, type_, low, high, range(WARP_SIZE))


def _shuffled(e: Emitter, type_: str, one: Code, other: Code, picks: range | list[int]) -> Code:
    listed = ", ".join(f"i32 {pick}" for pick in picks)
    return e.let(f"<{len(picks)} x {type_}>", f"shufflevector {one}, {other}, <{len(picks)} x i32> <{listed}>")


def _phi(e: Emitter, sources: dict[str, Code]) -> Code:
    type_ = next(iter(sources.values())).type
    return e.let(type_, f"phi {type_} " + ", ".join(f"[{value.name}, %{label}]" for label, value in sources.items()))
