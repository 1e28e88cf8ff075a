import re

from apple import MEMORY_ROUTINES, compile_for_m1

from gputui.executor.jit import SUPPORT

FUSED_BY_LLVM = {"__sincos_stret"}


def test_the_support_code_needs_only_the_c_library_on_arm64():
    ir = SUPPORT.read_text(encoding="utf-8")
    defined, needed = compile_for_m1(ir, speed=2)
    assert defined == set(re.findall(r"(?m)^define (?!internal).*? @(\w+)\(", ir))
    assert needed <= set(re.findall(r"(?m)^declare .*? @(\w+)\(", ir)) | MEMORY_ROUTINES | FUSED_BY_LLVM
