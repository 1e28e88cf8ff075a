"""Where a thread is: `threadIdx` and its siblings, `grid` and `gridsize`."""

from collections.abc import Callable

from numba.core import cgutils, errors, types

from gputui.profile.constants import WARP_SIZE

from ..compiler.instructions import I32, I64, read_register
from ..compiler.primitive import Primitive, SpecialRegister, TypedForm
from ..compiler.refusals import misuse
from ..compiler.target import Builder, Context, NumbaType, Value
from .structs import Vector

DIM3 = Vector("Dim3", types.int32, 3)


def _dim3(name: str, register: str) -> SpecialRegister:
    def read(builder: Builder) -> Value:
        return cgutils.pack_struct(builder, [read_register(builder, f"{register}.{axis}") for axis in "xyz"])

    return SpecialRegister(name, DIM3, read)


def _wide(builder: Builder, register: str) -> Value:
    return builder.sext(read_register(builder, register), I64)


def _position(builder: Builder, axis: str) -> Value:
    block_start = builder.mul(_wide(builder, f"ntid.{axis}"), _wide(builder, f"ctaid.{axis}"))
    return builder.add(block_start, _wide(builder, f"tid.{axis}"))


def _extent(builder: Builder, axis: str) -> Value:
    return builder.mul(_wide(builder, f"ntid.{axis}"), _wide(builder, f"nctaid.{axis}"))


def _per_axis(name: str, along: Callable[[Builder, str], Value]) -> Primitive:
    def define(typing: Context, ndim: NumbaType) -> TypedForm:
        count = getattr(ndim, "literal_value", None)
        if count not in (1, 2, 3):
            raise misuse(
                f"cuda.{name} takes the number of dimensions, written as a constant: 1, 2 or 3.",
                f"Write cuda.{name}(1), cuda.{name}(2) or cuda.{name}(3).",
                errors.RequireLiteralValue,
            )

        def emit(context: Context, builder: Builder, _: Value) -> Value:
            values = [along(builder, axis) for axis in "xyz"[:count]]
            return values[0] if count == 1 else cgutils.pack_array(builder, values)

        return TypedForm(types.int64 if count == 1 else types.UniTuple(types.int64, count), (ndim,), emit)

    return Primitive(name, define)


NAMES: dict[str, object] = {
    "threadIdx": _dim3("threadIdx", "tid"),
    "blockIdx": _dim3("blockIdx", "ctaid"),
    "blockDim": _dim3("blockDim", "ntid"),
    "gridDim": _dim3("gridDim", "nctaid"),
    "laneid": SpecialRegister("laneid", types.int32, lambda builder: read_register(builder, "laneid")),
    "warpsize": SpecialRegister("warpsize", types.int32, lambda builder: I32(WARP_SIZE)),
    "grid": _per_axis("grid", _position),
    "gridsize": _per_axis("gridsize", _extent),
}
