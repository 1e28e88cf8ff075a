"""How values and operations become IR inside a kernel."""

import importlib
import operator
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any, NoReturn

import llvmlite.binding as llvm
import numpy as np
from llvmlite import ir
from numba.core import base, cgutils, datamodel, types
from numba.core.runtime.context import NRTContext
from numba.np import ufunc_db

from . import arithmetic, bounds, extensions, externals
from .call_convention import CallConvention
from .explanations import NO_CONTAINERS
from .instructions import DOUBLE, FLOAT, HALF, I64, POINTER, call_libdevice
from .library import Codegen, empty_module
from .pipeline import compile_subroutine
from .primitive import SpecialRegister, find_emitter
from .refusals import misuse
from .target import CONSTANT_SPACE, DATA_LAYOUT, Builder, NumbaType, Value, is_library, is_on_device

CONSTANT_MEMORY_BYTES = 64 * 1024

# Importing one of these registers what it implements. Lists, dictionaries and the rest need a heap.
_BUILT_IN = """cpython.builtins cpython.charseq cpython.enumimpl cpython.iterators cpython.numbers cpython.rangeobj
    cpython.slicing cpython.tupleobj cpython.unicode core.optional misc.literal np.arrayobj np.arraymath
    np.types.datetime_registry np.npdatetime np.unsafe.ndarray"""
_WITH_REGISTRY = "cpython.cmathimpl cpython.mathimpl np.npyimpl"
_UFUNCS = """sin cos tan arcsin arccos arctan arctan2 hypot sinh cosh tanh arcsinh arccosh arctanh deg2rad radians
    rad2deg degrees log log2 log10 greater greater_equal less less_equal not_equal equal logical_and logical_or
    logical_xor logical_not maximum minimum fmax fmin bitwise_and bitwise_or bitwise_xor invert left_shift right_shift
    isnan conjugate divide"""
_DEVICE_UFUNCS = frozenset(getattr(np, name) for name in _UFUNCS.split())


@cache
def load_implementations() -> list[Any]:
    for name in _BUILT_IN.split():
        importlib.import_module(f"numba.{name}")
    return [importlib.import_module(f"numba.{name}").registry for name in _WITH_REGISTRY.split()]


class _FloatModel(datamodel.models.PrimitiveModel):
    def __init__(self, manager: Any, kind: NumbaType) -> None:
        super().__init__(manager, kind, {16: HALF, 32: FLOAT, 64: DOUBLE}[kind.bitwidth])


class _NoHeap(NRTContext):
    """Nothing is allocated on the device, so there are no references to count."""

    def incref(self, builder: Builder, typ: NumbaType, value: Value) -> None:
        pass

    decref = incref


class LoweringContext(base.BaseContext):
    strict_alignment = True
    implement_powi_as_math_call = True
    enable_boundscheck = False
    """Numba's own check would end the thread, and name neither the array nor the index."""
    checks_bounds = announces_variables = False
    statement: Any = None
    """The statement of Numba's IR that is being lowered."""
    variable = ""
    """The user's name for the value that is being computed, if it has one."""
    indexed = ""
    """The user's name for what the statement indexes. Empty where bounds are not checked."""

    def init(self) -> None:
        self._codegen = Codegen()
        self._captured: list[Any] = []  # Kept alive, since compiled code holds their addresses.
        models = datamodel.DataModelManager()
        models.register(types.Float, _FloatModel)
        self.data_model_manager = models.chain(datamodel.default_manager)
        self._target_data = llvm.create_target_data(DATA_LAYOUT)

    def load_additional_registries(self) -> None:
        for registry in (*load_implementations(), extensions.LOWERING):
            self.install_registry(registry)

    def codegen(self) -> Codegen:
        return self._codegen

    def create_module(self, name: str) -> ir.Module:
        return empty_module(name)

    @property
    def target_data(self) -> Any:
        return self._target_data

    @property
    def call_conv(self) -> CallConvention:
        return CallConvention(self)

    @cached_property
    def nrt(self) -> _NoHeap:
        return _NoHeap(self, enabled=False)

    def get_executable(self, library: Any, fndesc: Any, env: Any) -> Any:
        """Any unique value will do: callers only look the function's lowering up by it."""
        return library

    def post_lowering(self, mod: ir.Module, library: Any) -> None:
        externals.bind_to_device(mod)
        arithmetic.allow_fusion(mod)

    def _compile_subroutine_no_cache(
        self, builder: Builder, impl: Any, sig: Any, locals: Any = None, flags: Any = None
    ) -> Any:
        compiled = compile_subroutine(self, impl, sig, locals or {})
        self.active_code_library.add_linking_library(compiled.library)
        return compiled

    def get_function(self, fn: Any, sig: Any, _firstcall: bool = True) -> Any:
        sig = sig.as_function()
        key = fn.get_impl_key(sig) if isinstance(fn, types.Callable) else fn
        if emit := find_emitter(self.typing_context, key, sig):
            return lambda builder, args, loc=None: emit(self, builder, *args)
        lower = super().get_function(fn, sig, _firstcall)
        if not _firstcall:
            return lower

        def lower_adapted(builder: Builder, args: Sequence[Value], loc: Any = None) -> Value:
            if key is operator.getitem or key is operator.setitem:
                args = (*bounds.checked(self, builder, sig.args[0], args[0], sig.args[1], args[1]), *args[2:])
            return lower(builder, arithmetic.hide_operands(builder, key, sig.args, args), loc)

        return lower_adapted

    def cast(self, builder: Builder, val: Value, fromty: NumbaType, toty: NumbaType) -> Value:
        """Conversions of float16 pass through float32, the only ones that every CPU has an instruction for."""
        if fromty == toty or types.float16 not in (fromty, toty) or types.float32 in (fromty, toty):
            return super().cast(builder, val, fromty, toty)
        if not all(isinstance(kind, types.Number | types.Boolean) for kind in (fromty, toty)):
            return super().cast(builder, val, fromty, toty)
        if fromty == types.float64:
            return builder.fptrunc(call_libdevice(builder, "double2float_odd", FLOAT, val), HALF)
        return super().cast(builder, super().cast(builder, val, fromty, types.float32), types.float32, toty)

    def get_constant_generic(self, builder: Builder, ty: NumbaType, val: Any) -> Value:
        if isinstance(val, SpecialRegister):
            return val.read(builder)
        if isinstance(ty, types.List | types.Set):
            self._refuse_container()
        if isinstance(ty, types.Dispatcher):
            return self.get_dummy_value()
        return super().get_constant_generic(builder, ty, val)

    def make_constant_array(self, builder: Builder, typ: NumbaType, ary: Any) -> Value:
        """An array that a kernel names as a global. One on the host is copied into constant memory."""
        shape = [I64(extent) for extent in ary.shape]
        if is_on_device(ary):
            self._captured.append(ary)
            address = I64(ary.__cuda_array_interface__["data"][0])
            return self.array_at(builder, typ, builder.inttoptr(address, POINTER), shape, ary.strides)
        if ary.nbytes > CONSTANT_MEMORY_BYTES:
            raise misuse(
                f"This kernel uses a host array of {ary.nbytes:,} bytes, and constant memory holds only "
                f"{CONSTANT_MEMORY_BYTES:,}.",
                "Copy the array with cuda.to_device and pass it as an argument.",
            )
        if not (ary.flags.c_contiguous or ary.flags.f_contiguous):
            ary = np.ascontiguousarray(ary)
        data = self.in_constant_memory(builder, self.variable or "table", ary.tobytes(order="A"), alignment=16)
        return self.array_at(builder, typ, data, shape, ary.strides)

    def in_constant_memory(self, builder: Builder, name: str, data: bytes, alignment: int = 1) -> Value:
        content = cgutils.make_bytearray(data)
        storage = cgutils.add_global_variable(builder.module, content.type, name, CONSTANT_SPACE)
        storage.linkage, storage.global_constant, storage.initializer = "internal", True, content
        storage.align = alignment
        return builder.addrspacecast(storage, POINTER)

    def array_at(
        self, builder: Builder, kind: NumbaType, data: Value, shape: Sequence[Value], strides: Sequence[Value | int]
    ) -> Value:
        array = self.make_array(kind)(self, builder)
        self.populate_array(
            array,
            data=builder.bitcast(data, array.data.type),
            shape=list(shape),
            strides=[self.get_constant(types.intp, step) if isinstance(step, int) else step for step in strides],
            itemsize=self.get_abi_sizeof(self.get_data_type(kind.dtype)),
            meminfo=None,
        )
        return array._getvalue()

    def get_ufunc_info(self, ufunc_key: Any) -> Any:
        if ufunc_key not in _DEVICE_UFUNCS and not is_library(self.fndesc.modname):
            raise misuse(
                f"Numba has no GPU version of NumPy's `{ufunc_key.__name__}`.",
                "Work on one element at a time, with operators and the math module (math.sqrt, math.exp, abs).",
            )
        return ufunc_db.get_ufunc_info(ufunc_key)

    def _refuse_container(self, *_: Any) -> NoReturn:
        raise misuse(*NO_CONTAINERS)

    build_list = build_set = build_map = _refuse_container

    def get_python_api(self, builder: Builder) -> Any:
        raise misuse("This needs the Python interpreter, which a GPU does not have.", "Do it on the host.")
