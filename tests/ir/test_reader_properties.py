"""Seeded property tests of the reader of LLVM's text, with LLVM itself as the judge."""

import re
import struct

import llvmlite.binding as llvm
from hypothesis import given, settings
from hypothesis import strategies as st

from gputui.ir.code import Unsupported
from gputui.ir.reader import Reader
from gputui.ir.syntax import encode
from gputui.ir.text import ModuleText

LAYOUT = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)


def printed(text):
    module = llvm.parse_assembly(f'target datalayout = "{LAYOUT}"\n{text}', llvm.create_context())
    module.verify()
    return module


def read(module):
    return Reader(ModuleText(str(module)), lambda file: False)


def escaped(name):
    return '"' + "".join(f"\\{byte:02X}" for byte in name.encode()) + '"'


def integers(bits):
    """Each constant is its type, its text and its bytes. So are those below."""
    return st.integers(0, 2**bits - 1).map(lambda n: (f"i{bits}", str(n), n.to_bytes(bits // 8, "little")))


def reals(type_, code, width):
    def constant(x):
        return type_, "0x" + struct.pack(">d", x).hex(), struct.pack(f"<{code}", x)

    return st.floats(width=width, allow_nan=False).map(constant)


SCALARS = [*map(integers, (8, 16, 32, 64)), reals("half", "e", 16), reals("float", "f", 32), reals("double", "d", 64)]


def listed(members):
    return ", ".join(f"{type_} {text}" for type_, text, _ in members)


def sequence(members, brackets):
    opening, closing = brackets
    type_ = f"{opening}{len(members)} x {members[0][0]}{closing}"
    return type_, f"{opening}{listed(members)}{closing}", b"".join(data for _, _, data in members)


def record(members, packed):
    opening, closing = ("<{", "}>") if packed else ("{", "}")
    type_ = opening + ", ".join(member[0] for member in members) + closing
    module = printed(f"@v = external global {type_}")
    target = llvm.create_target_data(LAYOUT)
    laid_out = module.get_global_variable("v").global_value_type
    data = bytearray(target.get_abi_size(laid_out))
    for index, (_, _, part) in enumerate(members):
        start = target.get_element_offset(laid_out, index)
        data[start : start + len(part)] = part
    return type_, f"{opening}{listed(members)}{closing}", bytes(data)


def rows(scalar):
    arrays = st.lists(scalar, min_size=1, max_size=5).map(lambda members: sequence(members, "[]"))
    vectors = st.tuples(scalar, scalar).map(lambda members: sequence(members, "<>"))
    return scalar | arrays | vectors


CONSTANTS = st.recursive(
    st.one_of(*map(rows, SCALARS)),
    lambda inner: (
        st.builds(record, st.lists(inner, min_size=1, max_size=4), st.booleans())
        | inner.map(lambda member: sequence([member] * 3, "[]"))
    ),
    max_leaves=8,
)
NAMES = st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1, max_size=8)


@seeded
@given(CONSTANTS, NAMES)
def test_a_variable_of_any_type_and_name_holds_the_bytes_that_llvm_lays_out(constant, name):
    type_, text, expected = constant
    variable = read(printed(f"@{escaped(name)} = addrspace(1) global {type_} {text}")).variable(name)
    data = bytearray(variable.size)
    for offset, value in variable.contents.items():
        part = value if isinstance(value, bytes) else encode(value)
        data[offset : offset + len(part)] = part
    assert data == expected


@seeded
@given(NAMES, NAMES, NAMES)
def test_functions_registers_and_labels_may_have_any_name(function, register, label):
    value, block = "%" + escaped("v" + register), escaped("b" + label)
    module = printed(f"""define void @{escaped(function)}(ptr {value}) {{
        br label %{block}
      {block}:
        store i32 7, ptr {value}, align 4
        ret void
      }}""")
    first, second = read(module).program(function).kernel.blocks
    store = second.instructions[0]
    assert first.successors == (second.label,) == ("b" + label,)
    assert (store.operands[0].name, store.align) == ("v" + register, 4)
    assert ModuleText(str(module)).inlined_size(function) == 3


SAMPLE = """
%pair = type { i32, [2 x float] }
@table = addrspace(4) global [2 x %pair] zeroinitializer, align 8
@pointer = addrspace(1) global ptr addrspacecast (ptr addrspace(4) @table to ptr)
declare float @llvm.fabs.f32(float)
define i32 @twice(i32 %v) {
  %r = shl nsw i32 %v, 1
  ret i32 %r
}
define void @k(ptr %data, i32 %n, float %x) {
entry:
  %own = alloca [4 x i32], align 4
  %wide = sext i32 %n to i64
  %at = getelementptr inbounds %pair, ptr %data, i64 %wide, i32 1, i32 0
  %four = load <4 x float>, ptr %at, align 16
  %one = extractelement <4 x float> %four, i32 2
  %mixed = shufflevector <4 x float> %four, <4 x float> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %whole = load volatile %pair, ptr %data
  %part = extractvalue %pair %whole, 1, 0
  %less = fcmp olt float %one, %part
  br i1 %less, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = call i32 @twice(i32 %i)
  %old = atomicrmw add ptr %data, i32 %next monotonic
  %swap = cmpxchg ptr %own, i32 %old, i32 %n seq_cst seq_cst
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %size = call fast float @llvm.fabs.f32(float %x)
  %pick = select i1 %less, float %size, float 1.5
  %bits = bitcast float %pick to <2 x i16>
  store <2 x i16> %bits, ptr %own
  store <4 x float> %mixed, ptr %data
  fence seq_cst
  ret void
}"""
KINDS = [
    "i1 i8 i16 i24 i32 i64 i128",
    "half bfloat float double fp128",
    "0 1 2 3 4 -1 16 1000 undef poison",
    "shl lshr add sdiv urem xor",
    "inbounds nsw volatile fast atomic",
    "%n %i %next %old %wide",
    "%data %own %at null @pointer",
    "monotonic seq_cst acquire",
]
TOKENS = re.findall(r"[-%@\w.]+|\s+|.", SAMPLE)
SWAPS = [
    (at, other) for at, token in enumerate(TOKENS) for kind in map(str.split, KINDS) if token in kind for other in kind
]


def variants():
    """The sample with one word changed for another of its kind: in one place, and everywhere."""
    for at, other in SWAPS:
        yield "".join([*TOKENS[:at], other, *TOKENS[at + 1 :]])
    for word, other in sorted({(TOKENS[at], other) for at, other in SWAPS}):
        yield "".join(other if token == word else token for token in TOKENS)


def test_what_llvm_accepts_is_read_or_refused_by_name():
    outcomes = []
    for text in variants():
        try:
            module = printed(text)
        except RuntimeError:
            continue
        try:
            outcomes.append(len(read(module).program("k").kernel.blocks) == 3)
        except Unsupported as refusal:
            assert "LLVM text" not in str(refusal), text
    assert len(outcomes) > 100
    assert all(outcomes)
