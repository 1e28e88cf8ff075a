"""Numba's passes from bytecode to IR, with our lowering at their end."""

import re
from typing import Any

from numba.core import compiler, compiler_machinery, lowering, targetconfig, typed_passes, types

from .instructions import VOID, call
from .line_table import LineTable
from .names import assigned_name, indexed_name
from .options import Options
from .target import Context, PythonFunction, is_library

NUMBERS = {"b": types.Boolean, "i": types.Integer, "f": types.Float}
NUMBAS_OWN = re.compile(r"bool\d+|arg")


class _Lowering(lowering.Lower):
    def init(self) -> None:
        super().init()
        self._file = self.func_ir.loc.filename
        self._place = self.defn_loc
        # Library code gets no lines of its own, so that inlining charges it to the user's line that called it.
        if not is_library(self.fndesc.modname):
            self.debuginfo = LineTable(self.module, self._file)

    def emit_environment_object(self) -> None:
        """An environment holds Python objects, and a kernel has none."""

    def lower_inst(self, inst: Any) -> None:
        # Code pasted in from another file keeps the last line seen in this one.
        if inst.loc.filename == self._file:
            self._place = inst.loc
        self.loc = self._place
        self.context.statement = inst
        self.context.variable = assigned_name(inst)
        # Numba's own routines keep within their arrays.
        is_checked = self.context.checks_bounds and not (self.fndesc.modname or "").startswith("numba.")
        self.context.indexed = indexed_name(self.func_ir, inst) if is_checked else ""
        super().lower_inst(inst)

    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        super().storevar(value, name, argidx)
        own_name, kind = name.partition(".")[0], self.typeof(name)
        if self.context.announces_variables and own_name.isidentifier() and not is_library(self.fndesc.modname):
            letter = next((letter for letter, number in NUMBERS.items() if isinstance(kind, number)), "")
            letter = "u" if letter == "i" and not kind.signed else letter
            if letter and not NUMBAS_OWN.fullmatch(own_name):
                call(self.builder, f"gputui.variable.{letter}.{value.type}.{own_name}", VOID, value)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringPass(typed_passes.BaseNativeLowering):
    _name = "gputui_lowering"
    lowering_class = _Lowering


class Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        standard = compiler.DefaultPassBuilder
        passes = compiler_machinery.PassManager("gputui")
        passes.passes += standard.define_untyped_pipeline(self.state).passes
        passes.passes += standard.define_typed_pipeline(self.state).passes
        last = typed_passes.IRLegalization, typed_passes.AnnotateTypes, _LoweringPass, typed_passes.NoPythonBackend
        for step in last:
            passes.add_pass(step)
        passes.finalize()
        return [passes]


def flags_for(options: Options) -> Any:
    flags = compiler.Flags()
    flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.error_model = "python" if options.debug else "numpy"
    flags.fastmath = options.fastmath
    return flags


def compile_subroutine(context: Context, function: PythonFunction, signature: Any, local_types: dict[str, Any]) -> Any:
    """Compile a routine that Numba implements in Python, with the flags of the function that needs it."""
    flags = targetconfig.ConfigStack().top().copy()
    flags.no_compile = True
    pipeline = Pipeline(
        context.typing_context, context, None, signature.args, signature.return_type, flags, local_types
    )
    return pipeline.compile_extra(function)
