"""Single instructions on bits and floats: `popc`, `clz`, `ffs`, `brev`, `selp`, `fma` and `cbrt`."""

from collections.abc import Iterable

from numba.core import types
from numba.extending import overload_method

from ..compiler.instructions import I1, I32, call_llvm
from ..compiler.primitive import Emit, Primitive, TypedForm, one_of, primitive
from ..compiler.target import TARGET, Builder, Context, NumbaType, Value
from .mathematics import FLOATS, apply
from .namespace import by_name

_INTEGERS = [getattr(types, f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)]


def _count_ones(context: Context, builder: Builder, value: Value) -> Value:
    return call_llvm(builder, "ctpop", value)


def _count_leading_zeros(context: Context, builder: Builder, value: Value) -> Value:
    return call_llvm(builder, "ctlz", value, I1(False))


def _reverse_bits(context: Context, builder: Builder, value: Value) -> Value:
    return call_llvm(builder, "bitreverse", value)


def _find_first_set(context: Context, builder: Builder, value: Value) -> Value:
    """Counted from 1, and 0 when no bit is set."""
    position = builder.add(call_llvm(builder, "cttz", value, I1(False)), value.type(1))
    position = builder.select(builder.icmp_unsigned("==", value, value.type(0)), value.type(0), position)
    return builder.trunc(position, I32) if value.type.width > 32 else builder.zext(position, I32)


def _closed(name: str, kinds: Iterable[NumbaType], emit: Emit, arity: int = 1) -> Primitive:
    return Primitive(name, one_of(TypedForm(kind, (kind,) * arity, emit) for kind in kinds))


@primitive("selp")
def _select(typing: Context, test: NumbaType, a: NumbaType, b: NumbaType) -> TypedForm | None:
    kind = types.unliteral(a)
    if kind != types.unliteral(b) or not isinstance(kind, types.Integer | types.Float):
        return None
    return TypedForm(kind, (types.boolean, kind, kind), lambda context, builder, *args: builder.select(*args))


_population = _closed("popc", _INTEGERS, _count_ones)


def extend_python() -> None:
    overload_method(types.Integer, "bit_count", target=TARGET)(lambda n: lambda n: _population(n))


NAMES = by_name(
    [
        _population,
        _closed("clz", _INTEGERS, _count_leading_zeros),
        _closed("brev", (types.uint32, types.uint64), _reverse_bits),
        Primitive("ffs", one_of(TypedForm(types.uint32, (kind,), _find_first_set) for kind in _INTEGERS)),
        _closed("fma", FLOATS, apply("fma"), arity=3),
        _closed("cbrt", FLOATS, apply("cbrt")),
        _select,
    ]
)
