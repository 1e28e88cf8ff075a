"""A Python function as a kernel: its IR, and how to pass it arguments."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.core.compiler_lock import global_compiler_lock

from .arithmetic import approximate
from .call_convention import EXCEPTIONS, KernelException
from .device_function import compile_function
from .instructions import VOID, call
from .library import empty_module
from .line_table import LineTable
from .options import Options
from .parameters import Packing, layout_of
from .refusals import explained, misuse
from .target import NumbaType, PythonFunction


@dataclass(frozen=True)
class CompiledKernel:
    ir: str
    """An unoptimised, self-contained module, as docs/kernel-ir.md describes."""
    symbol: str
    pack: Callable[[Sequence[Any]], bytes]
    """From a launch's arguments to its parameter block. Arrays and records need an `address` on the device."""
    exceptions: Mapping[int, KernelException]
    """What each trap code stands for."""
    cooperative: bool
    """Whether it can synchronise the grid, so that all its blocks must be resident at once."""
    type_annotation: Any
    """Numba's listing of the source with each variable's type."""


def compile_kernel(function: PythonFunction, argument_types: Sequence[NumbaType], options: Options) -> CompiledKernel:
    """Raises a `Refusal`, which is also the error that Numba would raise, if a GPU could not run `function`."""
    arguments = tuple(argument_types)
    with explained(function):
        if inspect.isgeneratorfunction(function):
            raise misuse("A kernel cannot yield.", "Write its results into an array argument.")
        layout = layout_of(types.Tuple(arguments))
    symbol = re.sub(r"\W", "_", function.__name__, flags=re.ASCII) + ".kernel"
    with global_compiler_lock:
        body = compile_function(function, arguments, types.void, options)
        text = body.library.link(_entry_module(symbol, function, body, layout, options), symbol)
    return CompiledKernel(
        ir=approximate(text) if options.fastmath else text,
        symbol=symbol,
        pack=layout.packer(),
        exceptions=EXCEPTIONS,
        cooperative=any(library.uses_grid_group for library in body.library.with_callees()),
        type_annotation=body.type_annotation,
    )


def _name_parameters(entry: ir.Function, names: Sequence[str], arguments: Sequence[NumbaType]) -> None:
    """The checker calls an array what its parameter is called."""
    scalars = iter(entry.args)
    for name, kind in zip(names, arguments, strict=False):
        for number, scalar in enumerate(islice(scalars, len(layout_of(kind).codes))):
            if name.isascii():
                scalar.name = f"arg.{name}.{number}"


def _entry_module(symbol: str, function: PythonFunction, body: Any, layout: Packing, options: Options) -> ir.Module:
    """The function that a launch starts: it assembles the arguments, runs `body`, and reports what that raised."""
    context, arguments = body.target_context, body.signature.args
    module = empty_module(symbol)
    entry = ir.Function(module, ir.FunctionType(VOID, layout.scalar_types), symbol)
    _name_parameters(entry, body.fndesc.args, arguments)
    builder = ir.IRBuilder(entry.append_basic_block("entry"))

    lines, line = LineTable(module, function.__code__.co_filename), function.__code__.co_firstlineno
    lines.mark_subprogram(entry, function.__name__, (), (), line)
    lines.mark_location(builder, line)

    bundle = layout.assemble(context, builder, iter(entry.args))
    values = [builder.extract_value(bundle, index) for index in range(len(arguments))]
    status, _ = context.call_internal_no_propagate(builder, body.fndesc, body.signature, values)
    if options.debug:
        with builder.if_then(status.is_user_exc, likely=False):
            call(builder, "gputui.trap", VOID, status.code)
    builder.ret_void()
    return module
