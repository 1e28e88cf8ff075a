"""`print` in a kernel, which becomes the device's `printf`."""

import warnings

from numba.core import cgutils, errors, types

from ..compiler.instructions import I32, POINTER, call
from ..compiler.primitive import TypedForm, extend
from ..compiler.refusals import misuse
from ..compiler.target import Builder, Context, NumbaType, Value
from .indices import DIM3

MOST_ITEMS = 32


def _format(context: Context, builder: Builder, kind: NumbaType, value: Value, values: list[Value]) -> str:
    """The `printf` format of one item. Its arguments are added to `values`."""
    if isinstance(kind, types.BaseAnonymousTuple) or kind == DIM3:
        members = [DIM3.element] * 3 if kind == DIM3 else kind
        parts = [_format(context, builder, m, builder.extract_value(value, i), values) for i, m in enumerate(members)]
        return f"({parts[0]},)" if len(parts) == 1 else f"({', '.join(parts)})"
    if isinstance(kind, types.StringLiteral):
        values.append(context.insert_const_string(builder.module, kind.literal_value))
        return "%s"
    if isinstance(kind, types.Boolean):
        true, false = (context.insert_const_string(builder.module, word) for word in ("True", "False"))
        values.append(builder.select(context.cast(builder, value, kind, types.boolean), true, false))
        return "%s"
    if isinstance(kind, types.Integer):
        values.append(context.cast(builder, value, kind, types.int64 if kind.signed else types.uint64))
        return "%lld" if kind.signed else "%llu"
    if isinstance(kind, types.Float):
        values.append(context.cast(builder, value, kind, types.float64))
        return "%f"
    what = "a whole array" if isinstance(kind, types.Array) else f"a value of type {kind}"
    raise misuse(
        f"A kernel cannot print {what}.", 'Print numbers and plain strings, separated by commas: print("x is", x[i]).'
    )


def _print(typing: Context, *items: NumbaType) -> TypedForm:
    def emit(context: Context, builder: Builder, *args: Value) -> None:
        values: list[Value] = []
        text = " ".join(_format(context, builder, *item, values) for item in zip(items, args, strict=True)) + "\n"
        if len(items) > MOST_ITEMS:
            message = f"CUDA print() cannot print more than {MOST_ITEMS} items, so it prints the format instead."
            warnings.warn(message, errors.NumbaWarning, stacklevel=1)
            text = text.replace("%", "%%")
        block = cgutils.alloca_once_value(builder, cgutils.make_anonymous_struct(builder, values))
        template = context.in_constant_memory(builder, "print_format", f"{text}\0".encode())
        call(builder, "vprintf", I32, template, builder.bitcast(block, POINTER))

    return TypedForm(types.none, items, emit)


def extend_python() -> None:
    extend(print, _print)
