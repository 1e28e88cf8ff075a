"""A kernel's arguments as flat scalars: packed on the host, and put together again on the device."""

import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numba.core import datamodel, types

from .instructions import DOUBLE, FLOAT, HALF, I8, I16, I32, I64, POINTER
from .refusals import misuse
from .target import Builder, Context, NumbaType, Value, is_library

_INTEGER_CODES = {8: "B", 16: "H", 32: "I", 64: "Q"}
_FLOAT_CODES = {16: "e", 32: "f", 64: "d"}
_TYPE_OF_CODE = {"?": I8, "B": I8, "H": I16, "I": I32, "Q": I64, "q": I64, "e": HALF, "f": FLOAT, "d": DOUBLE}
_TYPE_OF_CODE["P"] = POINTER
_PLAIN_NAMES = {types.NoneType: "None", types.UnicodeType: "a string", types.List: "a list"}


class Packing(NamedTuple):
    codes: str
    """One `struct` code for each scalar."""
    flatten: Callable[[Any], Sequence[Any]]
    assemble: Callable[[Context, Builder, Iterator[Value]], Value]

    @property
    def scalar_types(self) -> list[Any]:
        return [_TYPE_OF_CODE[code] for code in self.codes]

    def packer(self) -> Callable[[Sequence[Any]], bytes]:
        pack, flatten = struct.Struct(f"@{self.codes}0q").pack, self.flatten
        return lambda value: pack(*flatten(value))


def layout_of(kind: NumbaType) -> Packing:
    for family, describe in _FAMILIES:
        if isinstance(kind, family):
            return describe(kind)
    if not is_library(type(kind).__module__) and (layout := _extension(kind)):
        return layout
    what = _PLAIN_NAMES.get(type(kind), f"a {kind}")
    raise misuse(
        f"A kernel cannot take {what} as an argument.",
        "Pass numbers, arrays, records or tuples of them; np.array(...) turns a list into an array.",
    )


def _scalar(code: str, convert: Callable[[Any], Any]) -> Packing:
    return Packing(code, lambda value: (convert(value),), lambda context, builder, scalars: next(scalars))


def _integer(kind: NumbaType) -> Packing:
    mask = (1 << kind.bitwidth) - 1
    return _scalar(_INTEGER_CODES[kind.bitwidth], lambda value: int(value) & mask)


def _float(kind: NumbaType) -> Packing:
    # `struct` raises where a conversion to float16 should give infinity.
    return _scalar(_FLOAT_CODES[kind.bitwidth], np.float16 if kind == types.float16 else float)


def _boolean(kind: NumbaType) -> Packing:
    def assemble(context: Context, builder: Builder, scalars: Iterator[Value]) -> Value:
        return builder.icmp_unsigned("!=", next(scalars), I8(0))

    return Packing("?", lambda value: (value,), assemble)


def _complex(kind: NumbaType) -> Packing:
    def assemble(context: Context, builder: Builder, scalars: Iterator[Value]) -> Value:
        return context.make_tuple(builder, kind, [next(scalars), next(scalars)])

    return Packing(_FLOAT_CODES[kind.bitwidth // 2] * 2, lambda value: (value.real, value.imag), assemble)


def _time(kind: NumbaType) -> Packing:
    return _scalar("q", lambda value: int(value.view(np.int64)))


def _enum(kind: NumbaType) -> Packing:
    inner = layout_of(kind.dtype)
    return inner._replace(flatten=lambda member: inner.flatten(member.value))


def _pointer(kind: NumbaType) -> Packing:
    def assemble(context: Context, builder: Builder, scalars: Iterator[Value]) -> Value:
        return builder.bitcast(next(scalars), context.get_value_type(kind))

    return Packing("P", lambda value: (getattr(value, "address", value),), assemble)


def _array(kind: NumbaType) -> Packing:
    def assemble(context: Context, builder: Builder, scalars: Iterator[Value]) -> Value:
        data, size = next(scalars), next(scalars)
        shape, strides = ([next(scalars) for _ in range(kind.ndim)] for _ in range(2))
        array = context.make_array(kind)(context, builder, context.array_at(builder, kind, data, shape, strides))
        array.nitems = size
        return array._getvalue()

    return Packing("Pq" + "qq" * kind.ndim, lambda a: (a.address, a.size, *a.shape, *a.strides), assemble)


def _extension(kind: NumbaType) -> Packing | None:
    """A program's own type. A handler in `cuda.jit(extensions=...)` turns its values into tuples of their members."""
    model = datamodel.default_manager.lookup(kind)
    if isinstance(model, datamodel.models.StructModel):
        return _struct(kind, map(model.get_type, range(model.field_count)))
    return _pointer(kind) if isinstance(model, datamodel.models.OpaqueModel) else None


def _tuple(kind: NumbaType) -> Packing:
    return _struct(kind, kind)


def _struct(kind: NumbaType, member_types: Iterable[NumbaType]) -> Packing:
    members = [layout_of(member) for member in member_types]
    flatteners = [member.flatten for member in members]

    def flatten(values: Sequence[Any]) -> list[Any]:
        scalars: list[Any] = []
        for flattener, value in zip(flatteners, values, strict=True):
            scalars += flattener(value)
        return scalars

    def assemble(context: Context, builder: Builder, scalars: Iterator[Value]) -> Value:
        return context.make_tuple(builder, kind, [member.assemble(context, builder, scalars) for member in members])

    return Packing("".join(member.codes for member in members), flatten, assemble)


_FAMILIES: list[tuple[Any, Callable[[NumbaType], Packing]]] = [
    (types.Array, _array),
    (types.Integer, _integer),
    (types.Float, _float),
    (types.Boolean, _boolean),
    (types.Complex, _complex),
    (types.NPDatetime | types.NPTimedelta, _time),
    (types.EnumMember, _enum),
    (types.Record | types.CPointer, _pointer),
    (types.BaseTuple, _tuple),
]
