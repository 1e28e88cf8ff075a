"""The table of operations is whole, and calls find their rows by name alone."""

import re
from pathlib import Path

import pytest

from gputui.device.catalog import load_device
from gputui.executor import abi
from gputui.executor.codegen.control import WIDENERS
from gputui.executor.costing.instruction_costs import InstructionCosts
from gputui.executor.jit import SUPPORT, libdevice_address
from gputui.ir.code import Block, Function, Instruction, Register, integer
from gputui.ir.intrinsics import INTRINSICS
from gputui.ir.matrices import Product
from gputui.ir.operations import Atomic, Cost, Op, Routine
from gputui.ir.printer import format_function
from gputui.ir.reader import Reader
from gputui.ir.rewrite import rewrite
from gputui.ir.text import ModuleText
from gputui.ir.verifier import InvalidIR, verify
from gputui.languages.python.kernel_api import libdevice
from gputui.profile.analysis import Counters

HANDLED_BY_THE_SWEEP = {Op.PHI, Op.BR, Op.RET, Op.CALL}
ROWS = {row[:2] for row in INTRINSICS.values()} | {(op, None) for op in Op if op.spec.variant not in (Routine, Product)}


def read(text, kernel="k"):
    program = Reader(ModuleText(text), lambda file: False).program(kernel)
    rewrite(program.kernel, program.variables, debug_build=False)
    return program.kernel


def mix_of(op, variant=None, type_="float"):
    operands = tuple(Register(type_, f"a{n}") for n in range(1 if op is Op.BR else op.spec.operands or 2))
    instruction = Instruction(op, (Register(type_, "r"),), operands, variant=variant)
    function = Function("f", operands, (), [Block("entry", [instruction])])
    return InstructionCosts(function, load_device(), set(), set(), False).mix_of(instruction)


def test_every_operation_is_widened():
    assert set(Op) - WIDENERS.keys() == HANDLED_BY_THE_SWEEP | {Op.COPY}  # Copies are folded away.


def test_every_operation_has_a_cost_and_only_the_free_ones_cost_nothing():
    absorbed = {Op.OFFSET, Op.ZEXT, Op.SEXT}  # By their users, of which these have none.
    for op, variant in ROWS:
        cost = variant.cost if isinstance(variant, Routine) else op.spec.cost
        type_ = "i32" if cost in (Cost.INTEGER, Cost.INTEGER_FUNCTION) else "float"
        assert (mix_of(op, variant, type_).instructions == 0) == (cost is Cost.FREE or op in absorbed), (op, variant)


def test_the_table_agrees_with_the_counters_and_the_native_code():
    assert {op.spec.counter for op in Op} - {None} <= set(Counters.__struct_fields__)
    assert [each.name for each in Atomic] == list(abi.Atomic.__members__)


def test_libdevice_and_the_table_list_the_same_functions():
    native = set(re.findall(r"^define .*@(__nv_\w+)\(", Path(SUPPORT).read_text(encoding="utf-8"), re.MULTILINE))
    offered = {f"__nv_{name}" for name, _ in libdevice._spelled_out()}
    assert len(native) > 200 and (native | offered) - INTRINSICS.keys() == set()
    assert [row.name for op, row in ROWS if op is Op.LIBDEVICE and not libdevice_address(row.name)] == []


@pytest.mark.parametrize(("name", "like"), [("atan2f", "atan2"), ("log2f", "log"), ("exp2f", "exp2")])
def test_a_digit_in_a_name_does_not_make_a_conversion(name, like):
    assert mix_of(*INTRINSICS[f"__nv_{name}"][:2]).fp32 > 2
    assert INTRINSICS[f"__nv_{name}"].variant.cost is INTRINSICS[f"__nv_{like}"].variant.cost


@pytest.mark.parametrize("name", ["match", "my.shfl.barrier.cta", "vprintf"])
def test_a_function_of_the_program_is_a_call_whatever_its_name(name):
    text = f"define void @{name}() {{\n  ret void\n}}\ndefine void @k() {{\n  call void @{name}()\n  ret void\n}}"
    assert [each.op for each in read(text).instructions()] == [Op.CALL, Op.RET]


SCALE = """define void @k(ptr %a) {
entry:
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr float, ptr %a, i32 %i
  %x = load volatile float, ptr %at
  %y = call float @llvm.sin.f32(float %x)
  store float %y, ptr %a
  ret void
}"""


def test_the_printer_shows_variants_and_modifiers():
    assert format_function(read(SCALE)).splitlines() == [
        "k()",
        "entry:",
        "  i32 %i = thread_index.x",
        "  i64 %<0> = index i64 parameters[0], i32 %i, i64 4",
        "  float %<1> = load.volatile i64 %<0>",
        "  float %y = libdevice.sinf float %<1>",
        "  store i64 parameters[0], float %y",
        "  ret",
    ]


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda code: code.pop(0), "nothing defines"),
        (lambda code: code.pop(), "ends a block"),
        (lambda code: code.insert(0, code[0]), "again"),
        (lambda code: setattr(code[0], "variant", Atomic.ADD), "wrong variant"),
        (lambda code: setattr(code[0], "operands", (integer(1),)), "number of operands"),
        (lambda code: setattr(code[-1], "labels", ("nowhere",)), "unknown block"),
    ],
)
def test_the_verifier_refuses_damaged_code(damage, complaint):
    function = read(SCALE)
    verify(function)
    damage(function.blocks[0].instructions)
    with pytest.raises(InvalidIR, match=complaint):
        verify(function)


TWO_KERNELS = """@table = global ptr @helper
@unused = global i32 0
define void @helper() {
  ret void
}
define void @k() {
  %f = load ptr, ptr @table, !note !0
  CALL
  ret void
}
define void @other() {
  store i32 1, ptr @unused, !note !2
  ret void
}
!0 = !{!1, !"@other"}
!1 = !{}
!2 = !{i32 2}
"""


def test_a_slice_holds_what_its_kernel_reaches():
    sliced = ModuleText(ModuleText(TWO_KERNELS.replace("CALL", "")).slice("k"))
    assert [*sliced.functions, *sliced.variables, *sliced.nodes] == ["helper", "k", "table", "!0", "!1"]


def test_a_call_through_a_pointer_keeps_the_whole_module():
    text = TWO_KERNELS.replace("CALL", "call void %f()")
    assert ModuleText(text).slice("k") == text
