"""Barriers and fences, for a block and for the grid."""

from typing import Any

from numba.core import types
from numba.core.extending import lower_builtin, models, register_model
from numba.core.typing.templates import AttributeTemplate, bound_function, signature

from ..compiler.instructions import I1, I32, VOID, call
from ..compiler.primitive import Primitive, TypedForm, one_of, registry
from ..compiler.refusals import misuse
from ..compiler.target import Builder, Context, NumbaType, Value
from .namespace import by_name, namespace

_BARRIER_ID = I32(0)
_GRID_SYNC = "gputui.grid_sync"


def _statement(name: str, intrinsic: str, *constants: Value, parameters: tuple[NumbaType, ...] = ()) -> Primitive:
    def emit(context: Context, builder: Builder, *args: Value) -> None:
        call(builder, f"llvm.nvvm.{intrinsic}", VOID, *constants, *args)

    return Primitive(name, one_of([TypedForm(types.none, parameters, emit)]))


def _voting_barrier(name: str, reduction: str) -> Primitive:
    def emit(context: Context, builder: Builder, predicate: Value) -> Value:
        intrinsic, vote = (
            f"llvm.nvvm.barrier.cta.red.{reduction}.aligned.all",
            builder.icmp_signed("!=", predicate, I32(0)),
        )
        return builder.zext(call(builder, intrinsic, I32 if reduction == "popc" else I1, _BARRIER_ID, vote), I32)

    def define(typing: Context, predicate: NumbaType) -> TypedForm:
        if not isinstance(predicate, types.Integer):
            raise misuse(f"cuda.{name} takes an integer, not {predicate}.", "Write `1 if condition else 0`.")
        return TypedForm(types.int32, (types.int32,), emit)

    return Primitive(name, define)


class _GridGroup(types.Type):
    """What `cg.this_grid()` returns. There is only one grid, so the value carries nothing."""


class _GridGroupMethods(AttributeTemplate):
    key = _GridGroup

    def _type_sync(self, group: NumbaType, args: Any, keywords: Any) -> Any:
        return None if args or keywords else signature(types.int32)

    resolve_sync = bound_function(_GRID_SYNC)(_type_sync)


def _grid_sync(context: Context, builder: Builder, *_: Any) -> Value:
    call(builder, _GRID_SYNC, VOID, attributes=("convergent", "nounwind"))
    return I32(0)


def _grid_group(context: Context, builder: Builder) -> Value:
    context.active_code_library.uses_grid_group = True
    return context.get_dummy_value()


register_model(_GridGroup)(models.OpaqueModel)
registry.register_attr(_GridGroupMethods)
lower_builtin(_GRID_SYNC, _GridGroup)(_grid_sync)
_this_grid = TypedForm(_GridGroup("GridGroup"), (), _grid_group)

NAMES: dict[str, object] = {
    "cg": namespace("cg", [Primitive("cg.this_grid", one_of([_this_grid]))]),
    **by_name(
        [
            _statement("syncthreads", "barrier.cta.sync.aligned.all", _BARRIER_ID),
            _voting_barrier("syncthreads_count", "popc"),
            _voting_barrier("syncthreads_and", "and"),
            _voting_barrier("syncthreads_or", "or"),
            _statement("threadfence_block", "membar.cta"),
            _statement("threadfence", "membar.gl"),
            _statement("threadfence_system", "membar.sys"),
            _statement("nanosleep", "nanosleep", parameters=(types.uint32,)),
        ]
    ),
}
