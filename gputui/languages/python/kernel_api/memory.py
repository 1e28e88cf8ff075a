"""Shared, local and constant arrays, and loads and stores with cache hints."""

import itertools
import math
from collections.abc import Callable
from functools import reduce

from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.core.typing.npydecl import parse_dtype

from ..compiler.instructions import I8, I64, POINTER, read_register
from ..compiler.primitive import Primitive, TypedForm, primitive
from ..compiler.refusals import misuse
from ..compiler.target import SHARED_SPACE, Builder, Context, NumbaType, Value
from .elements import element_pointer, index_type
from .namespace import by_name, namespace

SHARED_ALIGNMENT = 16
STATIC_SHARED_BYTES = 48 * 1024
_GIVE_A_NUMBER_TYPE = "Give a number type such as numba.float32 or np.int32."
_serial = itertools.count(1)

Allocate = Callable[[Context, Builder, ir.Type, list[int], int], tuple[Value, list[Value]]]
"""Takes the element's IR type, the shape and the least alignment. Gives the storage and the shape's values."""


def _constant_shape(name: str, shape: NumbaType) -> list[int]:
    extents = list(shape) if isinstance(shape, types.BaseAnonymousTuple) else [shape]
    if not extents or not all(isinstance(extent, types.IntegerLiteral) for extent in extents):
        raise misuse(
            f"The shape of cuda.{name} must be known when the kernel is compiled: an integer or a tuple of them.",
            "Write the number itself, or name a global constant such as TILE = 16. Do no arithmetic on it here.",
        )
    return [extent.literal_value for extent in extents]


def _element_type(name: str, dtype: NumbaType) -> NumbaType:
    try:
        element = parse_dtype(dtype)
    except errors.TypingError as unknown:
        raise misuse(f"{unknown.msg}.", _GIVE_A_NUMBER_TYPE) from None
    if element == types.pyobject:
        return element  # Type inference refuses it, with the error that a program would expect.
    if element is not None and not isinstance(element, types.Dummy | types.UnicodeType):
        return element
    raise misuse(f"cuda.{name} cannot hold elements of the unsupported type: {element or dtype}.", _GIVE_A_NUMBER_TYPE)


def _alignment(alignment: NumbaType) -> int:
    if alignment == types.none:
        return 1
    value = getattr(alignment, "literal_value", None)
    if not isinstance(value, int) or value < 8 or value.bit_count() != 1:
        raise misuse("An alignment must be a constant power of two, at least 8.", "Try alignment=16.")
    return value


def _array_maker(name: str, allocate: Allocate) -> Primitive:
    def define(typing: Context, shape: NumbaType, dtype: NumbaType, alignment: NumbaType = None) -> TypedForm:
        extents, least_alignment = _constant_shape(name, shape), _alignment(alignment)
        kind = types.Array(_element_type(name, dtype), len(extents), "C")

        def emit(context: Context, builder: Builder, *_: Value) -> Value:
            element = context.get_data_type(kind.dtype)
            data, shape_values = allocate(context, builder, element, extents, least_alignment)
            size = context.get_abi_sizeof(element)
            strides = [size * math.prod(extents[axis + 1 :]) for axis in range(kind.ndim)]
            return context.array_at(builder, kind, data, shape_values, strides)

        return TypedForm(kind, (shape, dtype, alignment), emit)

    return Primitive(name, define)


def _storage_type(element: ir.Type, extents: list[int]) -> ir.Type:
    if min(extents) <= 0:
        raise misuse("This array has a length <= 0.", "Give every dimension a positive length.", ValueError)
    return reduce(ir.ArrayType, reversed(extents), element)


def _local(
    context: Context, builder: Builder, element: ir.Type, extents: list[int], alignment: int
) -> tuple[Value, list[Value]]:
    storage = cgutils.alloca_once(builder, _storage_type(element, extents), name=context.variable)
    storage.align = max(alignment, 8)
    return storage, [I64(extent) for extent in extents]


def _shared(
    context: Context, builder: Builder, element: ir.Type, extents: list[int], alignment: int
) -> tuple[Value, list[Value]]:
    if extents == [0]:
        return _dynamic_shared(builder, context.get_abi_sizeof(element))
    kind = _storage_type(element, extents)
    if (size := context.get_abi_sizeof(kind)) > STATIC_SHARED_BYTES:
        raise misuse(
            f"This shared array takes {size:,} bytes, and a block's limit is {STATIC_SHARED_BYTES:,}.",
            "Use a smaller tile, or a narrower type such as float32.",
            errors.LoweringError,
        )
    # It stays visible outside its module, or LLVM would reason about it as if one thread owned it.
    storage = ir.GlobalVariable(builder.module, kind, f"{context.variable or 'shared'}.{next(_serial)}", SHARED_SPACE)
    storage.initializer, storage.align = ir.Constant(kind, ir.Undefined), max(alignment, SHARED_ALIGNMENT)
    return builder.addrspacecast(storage, POINTER), [I64(extent) for extent in extents]


def _dynamic_shared(builder: Builder, element_size: int) -> tuple[Value, list[Value]]:
    """All arrays of length 0 are the same bytes, those that the launch asked for."""
    storage = builder.module.globals.get("dynamic_shared")
    if storage is None:
        storage = ir.GlobalVariable(builder.module, ir.ArrayType(I8, 0), "dynamic_shared", SHARED_SPACE)
        storage.linkage, storage.align = "external", SHARED_ALIGNMENT
    size = builder.zext(read_register(builder, "dynamic_smem_size"), I64)
    return builder.addrspacecast(storage, POINTER), [builder.udiv(size, I64(element_size))]


@primitive("const.array_like")
def _constant_like(typing: Context, ndarray: NumbaType) -> TypedForm | None:
    """Naming a host array has already put it into constant memory."""
    return (
        TypedForm(ndarray, (ndarray,), lambda context, builder, array: array)
        if isinstance(ndarray, types.Array)
        else None
    )


def _hinted_load(name: str) -> Primitive:
    def define(typing: Context, array: NumbaType, i: NumbaType) -> TypedForm:
        index = index_type(name, array, i)

        def emit(context: Context, builder: Builder, data: Value, position: Value) -> Value:
            pointer = element_pointer(context, builder, array, data, index, position)
            return context.unpack_value(builder, array.dtype, pointer)

        return TypedForm(array.dtype, (array, index), emit)

    return Primitive(name, define)


def _hinted_store(name: str) -> Primitive:
    def define(typing: Context, array: NumbaType, i: NumbaType, value: NumbaType) -> TypedForm:
        index = index_type(name, array, i)

        def emit(context: Context, builder: Builder, data: Value, position: Value, stored: Value) -> None:
            pointer = element_pointer(context, builder, array, data, index, position)
            context.pack_value(builder, array.dtype, stored, pointer)

        return TypedForm(types.none, (array, index, array.dtype), emit)

    return Primitive(name, define)


NAMES: dict[str, object] = {
    "shared": namespace("shared", [_array_maker("shared.array", _shared)]),
    "local": namespace("local", [_array_maker("local.array", _local)]),
    "const": namespace("const", [_constant_like]),
    **by_name(_hinted_load(f"ld{hint}") for hint in ("ca", "cg", "cs", "lu", "cv")),
    **by_name(_hinted_store(f"st{hint}") for hint in ("cg", "cs", "wb", "wt")),
}
