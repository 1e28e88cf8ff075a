"""`cuda.atomic`. Each function returns the value that the element held before."""

from collections.abc import Callable

from llvmlite import ir
from numba.core import types

from ..compiler.instructions import I64
from ..compiler.primitive import Primitive, TypedForm, primitive
from ..compiler.refusals import misuse
from ..compiler.target import Builder, Context, NumbaType, Value
from .elements import element_pointer, index_type
from .namespace import namespace

_ORDERING = "monotonic"
_UNSIGNED = (types.uint32, types.uint64)
_INTEGERS = (types.int32, types.int64, *_UNSIGNED)
_NUMBERS = (*_INTEGERS, types.float32, types.float64)

Update = Callable[[Builder, NumbaType, Value, Value], Value]
"""Takes the element's type, its address and the operand."""


def _plain(operation: str) -> Update:
    return lambda builder, kind, pointer, value: builder.atomic_rmw(operation, pointer, value, _ORDERING)


def _add(builder: Builder, kind: NumbaType, pointer: Value, value: Value) -> Value:
    return builder.atomic_rmw("fadd" if isinstance(kind, types.Float) else "add", pointer, value, _ORDERING)


def _subtract(builder: Builder, kind: NumbaType, pointer: Value, value: Value) -> Value:
    return _add(builder, kind, pointer, builder.fneg(value) if isinstance(kind, types.Float) else builder.neg(value))


def _extreme(operation: str, replaces_nan: bool) -> Update:
    beaten = "<" if operation == "max" else ">"

    def update(builder: Builder, kind: NumbaType, pointer: Value, value: Value) -> Value:
        if isinstance(kind, types.Integer):
            return builder.atomic_rmw(operation if kind.signed else f"u{operation}", pointer, value, _ORDERING)

        def loses(held: Value) -> Value:
            if not replaces_nan:
                return builder.fcmp_ordered(beaten, held, value)
            return builder.and_(builder.fcmp_unordered(beaten, held, value), builder.fcmp_ordered("ord", value, value))

        return _swap_while(builder, pointer, value, ir.IntType(kind.bitwidth), loses)

    return update


def _swap_while(
    builder: Builder, pointer: Value, value: Value, bits: ir.Type, loses: Callable[[Value], Value]
) -> Value:
    """A GPU has no atomic maximum of floats, so Numba reads, compares, and swaps until the swap holds."""
    pointer = builder.bitcast(pointer, bits.as_pointer())
    first, before = builder.load_atomic(pointer, _ORDERING, bits.width // 8), builder.block
    compare, swap, done = (builder.append_basic_block(f"atomic.{step}") for step in ("compare", "swap", "done"))
    builder.branch(compare)

    builder.position_at_end(compare)
    seen = builder.phi(bits)
    held = builder.bitcast(seen, value.type)
    builder.cbranch(loses(held), swap, done)

    builder.position_at_end(swap)
    outcome = builder.cmpxchg(pointer, seen, builder.bitcast(value, bits), _ORDERING)
    seen.add_incoming(first, before)
    seen.add_incoming(builder.extract_value(outcome, 0), swap)
    builder.cbranch(builder.extract_value(outcome, 1), done, compare)

    builder.position_at_end(done)
    return held


def _check_element(name: str, array: NumbaType, supported: tuple[NumbaType, ...]) -> None:
    if array.dtype not in supported:
        raise misuse(
            f"cuda.{name} does not work on an array of {array.dtype}.", f"Use one of {', '.join(map(str, supported))}."
        )


def _atomic(operation: str, supported: tuple[NumbaType, ...], update: Update) -> Primitive:
    name = f"atomic.{operation}"

    def define(typing: Context, ary: NumbaType, idx: NumbaType, val: NumbaType) -> TypedForm | None:
        index = index_type(name, ary, idx)
        _check_element(name, ary, supported)

        def emit(context: Context, builder: Builder, array: Value, position: Value, value: Value) -> Value:
            return update(builder, ary.dtype, element_pointer(context, builder, ary, array, index, position), value)

        return TypedForm(ary.dtype, (ary, index, ary.dtype), emit) if typing.can_convert(val, ary.dtype) else None

    return Primitive(name, define)


def _swap_case(name: str, ary: NumbaType, idx: NumbaType) -> TypedForm:
    index = index_type(name, ary, idx)
    _check_element(name, ary, _INTEGERS)

    def emit(context: Context, builder: Builder, array: Value, position: Value, expected: Value, new: Value) -> Value:
        pointer = element_pointer(context, builder, ary, array, index, position)
        return builder.extract_value(builder.cmpxchg(pointer, expected, new, _ORDERING), 0)

    return TypedForm(ary.dtype, (ary, index, ary.dtype, ary.dtype), emit)


@primitive("atomic.cas")
def _swap_at(typing: Context, ary: NumbaType, idx: NumbaType, old: NumbaType, val: NumbaType) -> TypedForm:
    return _swap_case("atomic.cas", ary, idx)


@primitive("atomic.compare_and_swap")
def _swap_first(typing: Context, ary: NumbaType, old: NumbaType, val: NumbaType) -> TypedForm:
    swap = _swap_case("atomic.compare_and_swap", ary, types.intp)

    def emit(context: Context, builder: Builder, array: Value, expected: Value, new: Value) -> Value:
        return swap.emit(context, builder, array, I64(0), expected, new)

    return TypedForm(ary.dtype, (ary, ary.dtype, ary.dtype), emit)


_ATOMICS = [
    _atomic("add", _NUMBERS, _add),
    _atomic("sub", _NUMBERS, _subtract),
    _atomic("max", _NUMBERS, _extreme("max", replaces_nan=False)),
    _atomic("min", _NUMBERS, _extreme("min", replaces_nan=False)),
    _atomic("nanmax", _NUMBERS, _extreme("max", replaces_nan=True)),
    _atomic("nanmin", _NUMBERS, _extreme("min", replaces_nan=True)),
    _atomic("and_", _INTEGERS, _plain("and")),
    _atomic("or_", _INTEGERS, _plain("or")),
    _atomic("xor", _INTEGERS, _plain("xor")),
    _atomic("exch", _INTEGERS, _plain("xchg")),
    _atomic("inc", _UNSIGNED, _plain("uinc_wrap")),
    _atomic("dec", _UNSIGNED, _plain("udec_wrap")),
    _swap_at,
    _swap_first,
]
NAMES: dict[str, object] = {"atomic": namespace("atomic", _ATOMICS)}
