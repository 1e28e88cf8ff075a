"""The checker's test of each index against its own axis, which finds overruns that stay inside an allocation."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from llvmlite import ir
from numba.core import cgutils, types

from .instructions import I64, POINTER, VOID, call
from .target import Builder, Context, NumbaType, Value

NOWHERE = 0xDEAD0000
"""The executor skips an access here, so a bad index harms nothing and is reported once."""
NOWHERE_BYTES = 64 * 1024


class _Subscript(NamedTuple):
    """One integer of an index."""

    position: int
    value: Value
    extent: Value
    is_outside: Value


def _is_checked(container: NumbaType, index: NumbaType) -> bool:
    if isinstance(container, types.UniTuple):
        return isinstance(index, types.Integer)
    parts = _parts(index)
    is_basic = all(isinstance(part, types.Integer | types.SliceType) or _is_marker(part) for part in parts)
    return isinstance(container, types.Array) and is_basic and any(isinstance(part, types.Integer) for part in parts)


def checked(
    context: Context, builder: Builder, kind: NumbaType, container: Value, index_kind: NumbaType, index: Value
) -> tuple[Value, Value]:
    """Reports an index that is out of bounds. Gives the container and the index to use, which are then harmless."""
    if not (context.indexed and _is_checked(kind, index_kind)):
        return container, index
    is_tuple, parts = isinstance(index_kind, types.BaseTuple), _parts(index_kind)
    values = cgutils.unpack_tuple(builder, index, len(parts)) if is_tuple else [index]
    array = context.make_array(kind)(context, builder, container) if isinstance(kind, types.Array) else None
    shape = [I64(len(kind))] if array is None else cgutils.unpack_tuple(builder, array.shape, kind.ndim)

    subscripts = []
    for position, axis in _integer_axes(parts, len(shape)):
        value = context.cast(builder, values[position], parts[position], types.intp)
        subscripts.append(
            _Subscript(position, value, shape[axis], _is_outside(builder, value, parts[position].signed, shape[axis]))
        )
    is_bad = subscripts[0].is_outside
    for subscript in subscripts[1:]:
        is_bad = builder.or_(is_bad, subscript.is_outside)
    with builder.if_then(is_bad, likely=False):
        _report(context, builder, _template(context.indexed, parts, len(shape)), subscripts, shape)

    if array is not None:
        # A view that a bad index gave points nowhere already, and must not be indexed out of there.
        offset = builder.sub(builder.ptrtoint(array.data, I64), I64(NOWHERE))
        is_bad = builder.or_(is_bad, builder.icmp_unsigned("<", offset, I64(NOWHERE_BYTES)))
        array.data = builder.select(is_bad, builder.inttoptr(I64(NOWHERE), array.data.type), array.data)
        container = array._getvalue()
    for position, *_ in subscripts:
        safe = builder.select(is_bad, values[position].type(0), values[position])
        index = builder.insert_value(index, safe, position) if is_tuple else safe
    return container, index


def _parts(index: NumbaType) -> list[NumbaType]:
    return list(index) if isinstance(index, types.BaseTuple) else [index]


def _is_marker(part: NumbaType) -> bool:
    return isinstance(part, types.NoneType | types.EllipsisType)


def _integer_axes(parts: Sequence[NumbaType], dimensions: int) -> list[tuple[int, int]]:
    """Each integer's position in the index, and the axis that it picks from."""
    found, axis = [], 0
    for position, part in enumerate(parts):
        if isinstance(part, types.Integer):
            found.append((position, axis))
        if part == types.ellipsis:
            axis += dimensions - sum(not _is_marker(other) for other in parts)
        elif part != types.none:
            axis += 1
    return found


def _is_outside(builder: Builder, index: Value, signed: bool, extent: Value) -> Value:
    if signed:  # From -extent up to extent, since a negative index counts from the end.
        index, extent = builder.add(index, extent), builder.add(extent, extent)
    return builder.icmp_unsigned(">=", index, extent)


def _template(name: str, parts: Sequence[NumbaType], dimensions: int) -> str:
    def spelling(part: NumbaType) -> str:
        if isinstance(part, types.Integer):
            return "%lld" if part.signed else "%llu"
        return {types.ellipsis: "...", types.none: "None"}.get(part, ":")

    shape = "%lld," if dimensions == 1 else ", ".join(["%lld"] * dimensions)
    return f"{name.replace('%', '%%')}[{', '.join(map(spelling, parts))}] is outside its shape ({shape})"


def _report(
    context: Context, builder: Builder, template: str, subscripts: list[_Subscript], shape: list[Value]
) -> None:
    numbers, (_, index, extent, _) = [each.value for each in subscripts] + shape, subscripts[0]
    for each in subscripts[1:]:
        index, extent = (
            builder.select(each.is_outside, each.value, index),
            builder.select(each.is_outside, each.extent, extent),
        )
    block = _argument_block(builder, len(numbers))
    builder.store(cgutils.pack_array(builder, numbers), block)
    text = context.in_constant_memory(builder, "bounds_format", f"{template}\0".encode())
    call(builder, "gputui.out_of_bounds", VOID, text, builder.bitcast(block, POINTER), index, extent)


def _argument_block(builder: Builder, count: int) -> Any:
    """A function's checks share their blocks, since each one costs every thread local memory."""
    name = f"bounds.{count}"
    for instruction in builder.function.entry_basic_block.instructions:
        if instruction.name == name:
            return instruction
    return cgutils.alloca_once(builder, ir.ArrayType(I64, count), name=name)
