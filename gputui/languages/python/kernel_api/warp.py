"""What the lanes of one warp do together: shuffles, votes and matches."""

from llvmlite import ir
from numba.core import types

from ..compiler.instructions import I1, I32, I64, VOID, call, read_register
from ..compiler.primitive import Primitive, TypedForm, one_of, primitive
from ..compiler.refusals import misuse
from ..compiler.target import Builder, Context, NumbaType, Value
from .namespace import by_name

_ALL_LANES = 0xFFFFFFFF
_EXCHANGEABLE = (types.int32, types.int64, types.float32, types.float64)


def _as_bits(builder: Builder, value: Value, kind: NumbaType) -> Value:
    return builder.bitcast(value, ir.IntType(kind.bitwidth))


def _shuffle_case(name: str, mode: str, mask: NumbaType, value: NumbaType, lane: NumbaType) -> TypedForm | None:
    kind = types.unliteral(value)
    if kind not in _EXCHANGEABLE:
        raise misuse(
            f"cuda.{name} only supports 32- and 64-bit ints and floats, not {kind}.",
            "Convert the value to int32, int64, float32 or float64 first.",
        )
    if not all(isinstance(argument, types.Integer) for argument in (mask, lane)):
        return None
    last_lane = I32(0 if mode == "up" else 31)

    def emit(context: Context, builder: Builder, members: Value, sent: Value, source: Value) -> Value:
        def exchange(word: Value) -> Value:
            return call(builder, f"llvm.nvvm.shfl.sync.{mode}.i32", I32, members, word, source, last_lane)

        bits = _as_bits(builder, sent, kind)
        if kind.bitwidth == 32:
            return builder.bitcast(exchange(bits), sent.type)
        low, high = (exchange(builder.trunc(half, I32)) for half in (bits, builder.lshr(bits, I64(32))))
        joined = builder.or_(builder.zext(low, I64), builder.shl(builder.zext(high, I64), I64(32)))
        return builder.bitcast(joined, sent.type)

    return TypedForm(kind, (types.int32, kind, types.int32), emit)


@primitive("shfl_sync")
def _shuffle(typing: Context, mask: NumbaType, value: NumbaType, src_lane: NumbaType) -> TypedForm | None:
    return _shuffle_case("shfl_sync", "idx", mask, value, src_lane)


@primitive("shfl_up_sync")
def _shuffle_up(typing: Context, mask: NumbaType, value: NumbaType, delta: NumbaType) -> TypedForm | None:
    return _shuffle_case("shfl_up_sync", "up", mask, value, delta)


@primitive("shfl_down_sync")
def _shuffle_down(typing: Context, mask: NumbaType, value: NumbaType, delta: NumbaType) -> TypedForm | None:
    return _shuffle_case("shfl_down_sync", "down", mask, value, delta)


@primitive("shfl_xor_sync")
def _shuffle_xor(typing: Context, mask: NumbaType, value: NumbaType, lane_mask: NumbaType) -> TypedForm | None:
    return _shuffle_case("shfl_xor_sync", "bfly", mask, value, lane_mask)


def _vote(name: str, mode: str, result: NumbaType) -> Primitive:
    def emit(context: Context, builder: Builder, members: Value, predicate: Value) -> Value:
        return call(builder, f"llvm.nvvm.vote.{mode}.sync", context.get_value_type(result), members, predicate)

    def define(typing: Context, mask: NumbaType, predicate: NumbaType) -> TypedForm | None:
        if isinstance(mask, types.Integer) and isinstance(predicate, types.Integer | types.Boolean):
            return TypedForm(result, (types.int32, types.boolean), emit)
        return None

    return Primitive(name, define)


def _match_any(kind: NumbaType) -> TypedForm:
    def emit(context: Context, builder: Builder, members: Value, value: Value) -> Value:
        return call(builder, f"llvm.nvvm.match.any.sync.i{kind.bitwidth}", I32, members, _as_bits(builder, value, kind))

    return TypedForm(types.int32, (types.int32, kind), emit)


def _match_all(kind: NumbaType) -> TypedForm:
    def emit(context: Context, builder: Builder, members: Value, value: Value) -> Value:
        intrinsic = f"llvm.nvvm.match.all.sync.i{kind.bitwidth}p"
        return call(builder, intrinsic, ir.LiteralStructType([I32, I1]), members, _as_bits(builder, value, kind))

    return TypedForm(types.Tuple((types.int32, types.boolean)), (types.int32, kind), emit)


@primitive("syncwarp")
def _sync_warp(typing: Context, mask: NumbaType = _ALL_LANES) -> TypedForm | None:
    def emit(context: Context, builder: Builder, members: Value) -> None:
        call(builder, "llvm.nvvm.bar.warp.sync", VOID, members)

    return TypedForm(types.none, (types.int32,), emit) if isinstance(mask, types.Integer) else None


_active_mask = TypedForm(types.uint32, (), lambda context, builder: call(builder, "llvm.nvvm.activemask", I32))
_lower_lanes = TypedForm(types.uint32, (), lambda context, builder: read_register(builder, "lanemask.lt"))

NAMES = by_name(
    [
        _shuffle,
        _shuffle_up,
        _shuffle_down,
        _shuffle_xor,
        _sync_warp,
        _vote("all_sync", "all", types.boolean),
        _vote("any_sync", "any", types.boolean),
        _vote("eq_sync", "uni", types.boolean),
        _vote("ballot_sync", "ballot", types.int32),
        Primitive("match_any_sync", one_of(map(_match_any, _EXCHANGEABLE))),
        Primitive("match_all_sync", one_of(map(_match_all, _EXCHANGEABLE))),
        Primitive("activemask", one_of([_active_mask])),
        Primitive("lanemask_lt", one_of([_lower_lanes])),
    ]
)
