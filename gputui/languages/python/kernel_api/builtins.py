"""Python's built-in functions and operators, where a GPU's differ from those that Numba gives a CPU."""

import functools
import math
import operator
from typing import Any

import numpy as np
from numba.core import types
from numba.core.typing import signature

from ..compiler.instructions import I64, call_llvm
from ..compiler.primitive import Definition, TypedForm, extend
from ..compiler.target import Builder, Context, NumbaType, Value
from .mathematics import FLOATS


def _extreme(name: str) -> Definition:
    """`min` or `max`. Of two floats it ignores a NaN."""

    def define(typing: Context, *args: NumbaType) -> TypedForm | None:
        kinds = [types.unliteral(arg) for arg in args]
        if len(kinds) < 2 or not all(isinstance(kind, types.Integer | types.Float) for kind in kinds):
            return None
        common = typing.unify_types(*kinds)
        if isinstance(common, types.Integer):
            instruction = ("s" if common.signed else "u") + name
        elif len(kinds) == 2 and all(kind in FLOATS for kind in kinds):
            instruction = f"{name}num"
        else:
            return None

        def emit(context: Context, builder: Builder, *values: Value) -> Value:
            return functools.reduce(lambda a, b: call_llvm(builder, instruction, a, b), values)

        return TypedForm(common, (common,) * len(kinds), emit)

    return define


def _round(typing: Context, number: NumbaType) -> TypedForm | None:
    def emit(context: Context, builder: Builder, x: Value) -> Value:
        return builder.fptosi(call_llvm(builder, "rint", x), I64)

    return TypedForm(types.int64, (number,), emit) if number in FLOATS else None


def _nearest_decimal(x: Any, digits: Any) -> Any:
    """Worked out in float64 even for a float32. The scale comes in two parts, since 10.0**23 is not exact."""
    if digits < 0:
        unit = 10.0**-digits
        return np.rint(x / unit) * unit
    coarse, fine = 10.0 ** max(digits - 22, 0), 10.0 ** min(digits, 22)
    scaled = x * coarse * fine
    return np.rint(scaled) / fine / coarse if math.isfinite(scaled) else x


def _round_to(typing: Context, number: NumbaType, ndigits: NumbaType) -> TypedForm | None:
    def emit(context: Context, builder: Builder, *args: Value) -> Value:
        return context.compile_internal(builder, _nearest_decimal, signature(number, number, types.int64), args)

    return (
        TypedForm(number, (number, types.int64), emit)
        if number in FLOATS and isinstance(ndigits, types.Integer)
        else None
    )


def _divide_float32(typing: Context, a: NumbaType, b: NumbaType) -> TypedForm | None:
    def emit(context: Context, builder: Builder, dividend: Value, divisor: Value) -> Value:
        if context.fastmath:
            return builder.fdiv(dividend, divisor, flags=["afn"])
        if context.error_model.raise_on_fp_zero_division:
            with builder.if_then(builder.fcmp_ordered("==", divisor, divisor.type(0)), likely=False):
                context.error_model.fp_zero_division(builder, ("division by zero",))
        return builder.fdiv(dividend, divisor)

    return TypedForm(a, (a, b), emit) if a == b == types.float32 else None


def _polar_power(base: Any, exponent: Any) -> Any:
    if exponent == 0:
        return complex(1, 0)
    if base == 0:
        return complex(0, 0)
    radius, angle = math.hypot(base.real, base.imag), math.atan2(base.imag, base.real)
    length = math.pow(radius, exponent.real) * math.exp(-angle * exponent.imag)
    turn = angle * exponent.real + math.log(radius) * exponent.imag
    return complex(length * math.cos(turn), length * math.sin(turn))


def _complex_power(typing: Context, base: NumbaType, exponent: NumbaType) -> TypedForm | None:
    def emit(context: Context, builder: Builder, *args: Value) -> Value:
        return context.compile_internal(builder, _polar_power, signature(base, base, base), args)

    return TypedForm(base, (base, base), emit) if isinstance(base, types.Complex) and base == exponent else None


def extend_python() -> None:
    extend(min, _extreme("min"))
    extend(max, _extreme("max"))
    extend(round, _round)
    extend(round, _round_to)
    extend(operator.truediv, _divide_float32)
    for power in (operator.pow, operator.ipow, pow):
        extend(power, _complex_power)
