"""Make the arithmetic that Numba lowers for a CPU read as it does for a GPU."""

import operator
import re
from collections.abc import Hashable, Sequence

from llvmlite import ir
from numba.core import types

from .instructions import hidden, is_constant
from .target import Builder, NumbaType, Value

LONGEST_UNROLLED = 64
"""NVIDIA's compiler knows a loop's counter only if it unrolls the whole loop, which it does up to about here."""
_FUSABLE = {"fadd", "fsub", "fmul"}
_DIVISIONS = {operator.floordiv, operator.ifloordiv, operator.mod, operator.imod, divmod}
_APPROXIMABLE = re.compile(r"(= fdiv(?= float )|= call(?= float @llvm\.sqrt\.f32))")


def allow_fusion(module: ir.Module) -> None:
    """NVIDIA's compiler fuses a multiply and an add by default, and results depend on it."""
    for function in module.functions:
        for block in function.blocks:
            for instruction in block.instructions:
                if instruction.opname in _FUSABLE and not instruction.flags:
                    instruction.flags.append("contract")


def approximate(text: str) -> str:
    """A kernel's fastmath makes every float32 division and square root approximate, its callees' too."""
    return _APPROXIMABLE.sub(r"\1 afn", text)


def hide_operands(
    builder: Builder, function: Hashable, kinds: Sequence[NumbaType], args: Sequence[Value]
) -> Sequence[Value]:
    """Keep LLVM from proving what NVIDIA's compiler does not, so that instruction counts match hardware.

    It would turn `t % (2 * d)` into a mask, and drop the test for a negative index from every counted loop.
    """
    if function in _DIVISIONS and all(isinstance(kind, types.Integer) for kind in kinds):
        dividend, divisor = args
        return dividend, builder.select(is_constant(builder, divisor), divisor, hidden(builder, divisor))
    if function == "getiter" and isinstance(kinds[0], types.RangeType):
        return (_with_hidden_counter(builder, *args),)
    return args


def _with_hidden_counter(builder: Builder, span: Value) -> Value:
    """A range that starts at a hidden number, unless it is short. A constant length stays known."""
    start, stop = builder.extract_value(span, 0), builder.extract_value(span, 1)
    length = builder.sub(stop, start)
    known = is_constant(builder, length)
    short = builder.and_(known, builder.icmp_signed("<=", length, length.type(LONGEST_UNROLLED)))
    first = builder.select(short, start, hidden(builder, start))
    end = builder.select(known, builder.add(first, length), stop)
    return builder.insert_value(builder.insert_value(span, first, 0), end, 1)
