"""The address of one array element, for functions that take an array and an index apart."""

from numba.core import cgutils, types

from ..compiler.bounds import checked
from ..compiler.refusals import misuse
from ..compiler.target import Builder, Context, NumbaType, Value


def index_type(name: str, array: NumbaType, index: NumbaType) -> NumbaType:
    """The type that `index` is converted to, if it picks one element of `array`."""
    if not isinstance(array, types.Array):
        raise misuse(
            f"cuda.{name} takes an array and an index as separate arguments, and was given {array}.",
            f"Write cuda.{name}(counts, i, ...), not cuda.{name}(counts[i], ...).",
        )
    index = _required(index)
    if array.ndim == 1 and isinstance(index, types.Number | types.Boolean):
        return types.intp
    parts = list(map(_required, index)) if isinstance(index, types.BaseTuple) else [index]
    if len(parts) != array.ndim or not all(isinstance(part, types.Integer | types.Float) for part in parts):
        raise misuse(
            f"cuda.{name} needs one integer for each dimension of this {array.ndim}-D array.",
            "Pass several indices as a tuple, such as (row, column).",
        )
    return types.UniTuple(types.intp, array.ndim)


def _required(kind: NumbaType) -> NumbaType:
    """Numba still calls an index optional after the kernel has tested it against None."""
    return kind.type if isinstance(kind, types.Optional) else kind


def element_pointer(
    context: Context, builder: Builder, kind: NumbaType, array: Value, index_kind: NumbaType, index: Value
) -> Value:
    array, index = checked(context, builder, kind, array, index_kind, index)
    indices = cgutils.unpack_tuple(builder, index) if isinstance(index_kind, types.BaseTuple) else [index]
    view = context.make_array(kind)(context, builder, array)
    return cgutils.get_item_pointer(context, builder, kind, view, indices, wraparound=True)
