"""The `math` module as a GPU has it: float32 stays float32, and `floor`, `ceil` and `trunc` return floats."""

import math
from collections.abc import Callable, Iterator

from numba.core import types

from ..compiler.instructions import DOUBLE, FLOAT, I32, call_libdevice, call_llvm
from ..compiler.primitive import Emit, TypedForm, extend, one_of
from ..compiler.target import Builder, Context, NumbaType, Value

FLOATS = (types.float32, types.float64)
_WIDE_INTEGERS = (types.int64, types.uint64)

INSTRUCTIONS = {name: name for name in ("sqrt", "fabs", "floor", "ceil", "trunc", "rint", "copysign", "fma")}
INSTRUCTIONS |= {"fmin": "minnum", "fmax": "maxnum"}
"""The functions that are one instruction, with LLVM's name for each."""

_FAST = {"sin", "cos", "tan", "tanh", "exp", "log", "log2", "log10", "pow"}
_UNARY = """sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 log10 log1p
    sqrt fabs floor ceil trunc erf erfc lgamma"""
_WITH_HALF = {"sin", "cos", "tanh", "exp", "exp2", "log", "log2", "log10", "sqrt", "fabs", "floor", "ceil", "trunc"}


def apply(name: str) -> Emit:
    """The C function `name`, in the precision of its first argument."""

    def emit(context: Context, builder: Builder, *args: Value) -> Value:
        if name in INSTRUCTIONS:
            return call_llvm(builder, INSTRUCTIONS[name], *args)
        if args[0].type == DOUBLE:
            return call_libdevice(builder, name, DOUBLE, *args)
        prefix = "fast_" if context.fastmath and name in _FAST else ""
        return call_libdevice(builder, f"{prefix}{name}f", FLOAT, *args)

    return emit


def computed_in(wider: NumbaType, kind: NumbaType, result: NumbaType, emit: Emit, arity: int = 1) -> TypedForm:
    """The case that converts arguments of `kind` to `wider`, computes there, and converts to `result`."""

    def convert(context: Context, builder: Builder, *args: Value) -> Value:
        value = emit(context, builder, *(context.cast(builder, arg, kind, wider) for arg in args))
        return value if result == types.boolean else context.cast(builder, value, wider, result)

    return TypedForm(result, (kind,) * arity, convert)


def _on_floats(emit: Emit, arity: int = 1, result: NumbaType | None = None) -> list[TypedForm]:
    return [TypedForm(result or kind, (kind,) * arity, emit) for kind in FLOATS]


def _on_numbers(emit: Emit, arity: int = 1, result: NumbaType | None = None) -> list[TypedForm]:
    integers = [computed_in(types.float64, kind, result or types.float64, emit, arity) for kind in _WIDE_INTEGERS]
    return integers + _on_floats(emit, arity, result)


def _scale(factor: float) -> Emit:
    return lambda context, builder, angle: builder.fmul(angle.type(factor), angle)


def is_nan(context: Context, builder: Builder, x: Value) -> Value:
    return builder.fcmp_unordered("uno", x, x)


def is_infinite(context: Context, builder: Builder, x: Value) -> Value:
    return builder.fcmp_ordered("==", call_llvm(builder, "fabs", x), x.type(math.inf))


def is_finite(context: Context, builder: Builder, x: Value) -> Value:
    return builder.fcmp_ordered("<", call_llvm(builder, "fabs", x), x.type(math.inf))


def split_exponent(kind: NumbaType) -> TypedForm:
    result, suffix = types.Tuple((kind, types.int32)), "f" if kind == types.float32 else ""

    def emit(context: Context, builder: Builder, x: Value) -> Value:
        mantissa = call_libdevice(builder, f"frexp{suffix}_mantissa", x.type, x)
        exponent = call_libdevice(builder, f"frexp{suffix}_exponent", I32, x)
        return context.make_tuple(builder, result, [mantissa, exponent])

    return TypedForm(result, (kind,), emit)


def split_fraction(kind: NumbaType) -> TypedForm:
    result = types.UniTuple(kind, 2)

    def emit(context: Context, builder: Builder, x: Value) -> Value:
        whole = call_llvm(builder, "trunc", x)
        fraction = builder.select(is_infinite(context, builder, x), x.type(0), builder.fsub(x, whole))
        return context.make_tuple(builder, result, [call_llvm(builder, "copysign", fraction, x), whole])

    return TypedForm(result, (kind,), emit)


def _with_integer(name: str) -> list[TypedForm]:
    return [TypedForm(kind, (kind, types.int32), apply(name)) for kind in FLOATS]


def _functions() -> Iterator[tuple[Callable[..., object], list[TypedForm]]]:
    for name in _UNARY.split():
        half = [computed_in(types.float32, types.float16, types.float16, apply(name))] if name in _WITH_HALF else []
        yield getattr(math, name), _on_numbers(apply(name)) + half
    for name in ("atan2", "hypot"):
        yield getattr(math, name), _on_numbers(apply(name), arity=2)
    for name in ("copysign", "fmod", "remainder", "nextafter"):
        yield getattr(math, name), _on_floats(apply(name), arity=2)
    yield math.gamma, _on_numbers(apply("tgamma"))
    yield math.degrees, _on_numbers(_scale(180 / math.pi))
    yield math.radians, _on_numbers(_scale(math.pi / 180))
    yield math.isnan, _on_numbers(is_nan, result=types.boolean)
    yield math.isinf, _on_numbers(is_infinite, result=types.boolean)
    yield math.isfinite, _on_numbers(is_finite, result=types.boolean)
    yield math.pow, _on_floats(apply("pow"), arity=2) + _with_integer("powi")
    yield math.ldexp, _with_integer("ldexp")
    yield math.frexp, [split_exponent(kind) for kind in FLOATS]
    yield math.modf, [split_fraction(kind) for kind in reversed(FLOATS)]


def extend_python() -> None:
    for function, cases in _functions():
        extend(function, one_of(cases))
