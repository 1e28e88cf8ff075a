"""float16: its operators, and `cuda.fp16`."""

import operator
from typing import Any

from numba.core import types
from numba.core.typeconv import Conversion

from ..compiler.primitive import Definition, Emit, Primitive, TypedForm, extend, one_of
from ..compiler.target import Builder, Context, NumbaType, Value
from .mathematics import apply, computed_in
from .namespace import namespace

HALF = types.float16


def _half(emit: Emit, arity: int, result: NumbaType = HALF) -> TypedForm:
    """float32 has enough extra bits that rounding its result again gives the correctly rounded float16."""
    return computed_in(types.float32, HALF, result, emit, arity)


def _instruction(name: str, arity: int = 2) -> TypedForm:
    return _half(lambda context, builder, *args: getattr(builder, name)(*args), arity)


def _comparison(relation: str) -> TypedForm:
    return _half(lambda context, builder, a, b: builder.fcmp_ordered(relation, a, b), 2, types.boolean)


def _reciprocal(context: Context, builder: Builder, x: Value) -> Value:
    return builder.fdiv(x.type(1), x)


_MATHEMATICS = ("sin", "cos", "tanh", "log", "log2", "log10", "exp", "exp2", "exp10", "sqrt", "rsqrt")
_ROUNDINGS = ("floor", "ceil", "trunc", "rint")
_RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_FUNCTIONS = {
    **{name: _instruction(f"f{name}") for name in ("add", "sub", "mul", "div")},
    **{name: _comparison(relation) for name, relation in _RELATIONS.items()},
    **{name: _half(apply(name), 1) for name in _MATHEMATICS + _ROUNDINGS},
    "neg": _instruction("fneg", arity=1),
    "abs": _half(apply("fabs"), 1),
    "rcp": _half(_reciprocal, 1),
    "min": _half(apply("fmin"), 2),
    "max": _half(apply("fmax"), 2),
    "fma": _half(apply("fma"), 3),
}
_OPERATORS: dict[Any, str] = {
    **{getattr(operator, prefix + name): name for name in ("add", "sub", "mul") for prefix in ("", "i")},
    **{getattr(operator, name): name for name in (*_RELATIONS, "neg")},
    operator.truediv: "div",
    operator.itruediv: "div",
    abs: "abs",
}


def _when_all_fit(case: TypedForm) -> Definition:
    """An operator stays in float16 only if no operand loses anything there; otherwise Numba widens as usual."""

    def define(typing: Context, *args: NumbaType) -> TypedForm | None:
        if HALF not in args or len(args) != len(case.parameters):
            return None
        conversions = (typing.can_convert(arg, HALF) for arg in args)
        return case if all(conversion and conversion <= Conversion.safe for conversion in conversions) else None

    return define


def extend_python() -> None:
    for function, name in _OPERATORS.items():
        extend(function, _when_all_fit(_FUNCTIONS[name]))
    extend(float, _when_all_fit(TypedForm(HALF, (HALF,), lambda context, builder, x: x)))


NAMES: dict[str, object] = {
    "fp16": namespace("fp16", (Primitive(f"fp16.h{name}", one_of([case])) for name, case in _FUNCTIONS.items()))
}
