"""Which values and functions have a type inside a kernel."""

from typing import Any
from weakref import WeakKeyDictionary

from numba.core import target_extension, types, typing
from numba.core.dispatcher import Dispatcher as HostFunction
from numba.core.typing import cmathdecl, enumdecl, npydecl

from . import extensions, primitive
from .refusals import misuse
from .target import NumbaType, SimulatedCuda, is_on_device


class _CapturedArray(types.Array):
    """A device array that a kernel names as a global. Numba asks for a read-only copy of every global array's type."""

    def copy(self, **changes: Any) -> NumbaType:
        return types.Array(self.dtype, self.ndim, self.layout).copy(**changes | {"readonly": False})


class TypingContext(typing.BaseContext):
    def init(self) -> None:
        self._twins: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()

    def load_additional_registries(self) -> None:
        built_in = cmathdecl.registry, enumdecl.registry, npydecl.registry, primitive.registry
        for registry in (*built_in, extensions.TYPING):
            self.install_registry(registry)

    def resolve_value_type(self, val: Any) -> NumbaType:
        if isinstance(val, HostFunction):
            val = self._twin(val)
        if hasattr(type(val), "kernel_type") or isinstance(val, primitive.SpecialRegister):
            return val.kernel_type
        kind = super().resolve_value_type(val)
        if isinstance(kind, types.Array) and is_on_device(val):
            return _CapturedArray(kind.dtype, kind.ndim, kind.layout, name=f"captured {kind}")
        return kind

    def resolve_function_type(self, func: Any, args: Any, kws: Any) -> Any:
        # Typing it would compile host code under our target, and leave Numba's shared tables pointing at ours.
        if isinstance(func, types.Dispatcher) and isinstance(func.dispatcher, HostFunction):
            name = func.dispatcher.py_func.__name__
            raise misuse(f"`{name}` is reached through a tuple or an argument here.", f"Call `{name}` by its name.")
        return super().resolve_function_type(func, args, kws)

    def can_convert(self, fromty: NumbaType, toty: NumbaType) -> Any:
        # Numba's IntEnum compares with None where its integer has no conversion either.
        if isinstance(fromty, types.IntEnumMember) and fromty != toty and not super().can_convert(fromty.dtype, toty):
            return None
        return super().can_convert(fromty, toty)

    def _twin(self, host: Any) -> Any:
        """The same Python function as an `@njit` one, compiled for the device."""
        if host not in self._twins:
            if not host._can_compile:
                refusal = misuse(
                    f"`{host.py_func.__name__}` is a CPU function with a fixed signature, so a kernel cannot call it.",
                    "Drop the signature from its decorator, or use @cuda.jit(device=True).",
                )
                raise ValueError(f"using cpu function on device: {refusal}")  # Numba names the global for this class.
            self._twins[host] = target_extension.jit_registry[SimulatedCuda](**host.targetoptions)(host.py_func)
        return self._twins[host]
