"""Functions that kernels can call, each compiled once for each set of argument types."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from numba.core import dispatcher, errors, sigutils, target_extension, typeinfer, types, typing
from numba.core.compiler_lock import global_compiler_lock

from .lowering_context import LoweringContext, load_implementations
from .options import Options
from .pipeline import Pipeline, flags_for
from .refusals import explained
from .target import TARGET, NumbaType, PythonFunction, SimulatedCuda
from .typing_context import TypingContext


class _Contexts:
    @cached_property
    def typing_context(self) -> TypingContext:
        return TypingContext()

    @cached_property
    def target_context(self) -> LoweringContext:
        return LoweringContext(self.typing_context, TARGET)


CONTEXTS = _Contexts()


def load_contexts() -> None:
    """The part of a first compilation that is the same for every program."""
    load_implementations()
    with global_compiler_lock, target_extension.target_override(TARGET):
        CONTEXTS.typing_context.refresh()
        CONTEXTS.target_context.refresh()


def instrument(bounds: bool, variables: bool) -> None:
    """Whether functions compiled from now on tell the checker of a bad index, and the stepper of each assignment."""
    LoweringContext.checks_bounds, LoweringContext.announces_variables = bounds, variables


def compile_function(
    function: PythonFunction, arguments: tuple[NumbaType, ...], result: NumbaType | None, options: Options
) -> Any:
    """Numba's compile result. With no `result` type, it is inferred."""
    with global_compiler_lock:
        load_implementations()
        with target_extension.target_override(TARGET), explained(function):
            contexts = CONTEXTS.typing_context, CONTEXTS.target_context
            return Pipeline(*contexts, None, arguments, result, flags_for(options), {}).compile_extra(function)


class _Callee:
    """What Numba's type inference asks of a dispatcher. Its own would be tied to machine code."""

    targetdescr = CONTEXTS

    def __init__(self, function: PythonFunction, options: Options, signatures: Sequence[Any] = ()) -> None:
        self.py_func = function
        self._overloads: dict[bool, dict[tuple[NumbaType, ...], Any]] = {False: {}, True: {}}
        self.is_compiling = 0
        self._options = options
        self._signatures = [sigutils.normalize_signature(signature) for signature in signatures]
        self._compiler = dispatcher._FunctionCompiler(function, CONTEXTS, {}, {}, Pipeline)
        self.fold_argument_types = self._compiler.fold_argument_types

    def __repr__(self) -> str:
        return f"CUDADispatcher({self.py_func.__name__} at {id(self):#x})"

    def __call__(self) -> None:
        raise TypeError("a device function cannot be called from host code")

    @property
    def overloads(self) -> dict[tuple[NumbaType, ...], Any]:
        """A notebook checks some cells and not others."""
        return self._overloads[LoweringContext.checks_bounds]

    @property
    def kernel_type(self) -> NumbaType:
        return types.Dispatcher(self)

    @property
    def nopython_signatures(self) -> list[Any]:
        return [compiled.signature for compiled in self.overloads.values()]

    def get_overload(self, arguments: Sequence[NumbaType]) -> Any:
        return self.overloads[tuple(arguments)].entry_point

    def get_call_template(self, args: Any, kws: Any) -> tuple[Any, Any, Any, dict[str, Any]]:
        spelling, args = self.fold_argument_types(args, kws)
        if self._signatures:
            self.compile_signatures()
        else:
            self.compile_for(tuple(args), None)
        name = self.py_func.__name__
        return typing.make_concrete_template(name, key=name, signatures=self.nopython_signatures), spelling, args, {}

    def compile_signatures(self) -> None:
        if not self.is_compiling:
            # While its decorator runs, a recursive function's own name is not yet bound.
            with typeinfer.register_dispatcher(self):
                for arguments, result in self._signatures:
                    self.compile_for(tuple(arguments), result)

    def compile_for(self, arguments: tuple[NumbaType, ...], result: NumbaType | None) -> None:
        if arguments in self.overloads:
            return
        self.is_compiling += 1
        try:
            self.overloads[arguments] = compile_function(self.py_func, arguments, result, self._options)
        except errors.ForceLiteralArg as request:
            raise request.bind_fold_arguments(lambda args, kws: self.fold_argument_types(args, kws)[1]) from None
        finally:
            self.is_compiling -= 1


class DeviceFunction:
    """Anything decorated by `cuda.jit`. With signatures, calls from kernels are converted to one of them."""

    def __init__(self, py_func: PythonFunction, options: Options | None = None, signatures: Sequence[Any] = ()) -> None:
        self.py_func = py_func
        self.options = options or Options()
        self.declared_signatures = list(signatures)
        self._callee = _Callee(py_func, self.options, signatures)

    @property
    def kernel_type(self) -> NumbaType:
        return self._callee.kernel_type

    @property
    def targetoptions(self) -> dict[str, Any]:
        """Where Numba's inliner looks."""
        return vars(self.options)

    def compile_signatures(self) -> None:
        """Compile the given signatures now, as `cuda.jit(signature, device=True)` does."""
        self._callee.compile_signatures()

    def compile_device(self, args: Sequence[NumbaType], return_type: NumbaType | None = None) -> Any:
        """Numba's compile result for a call from a kernel."""
        self._callee.compile_for(tuple(args), return_type)
        return self._callee.overloads[tuple(args)]


def _jit(fastmath: Any = False, debug: Any = False, **ignored: Any) -> Callable[[PythonFunction], _Callee]:
    """The decorator through which Numba compiles the body of an `@overload` for us."""
    return lambda function: _Callee(function, Options(fastmath=bool(fastmath), debug=bool(debug)))


target_extension.jit_registry[SimulatedCuda] = _jit
target_extension.dispatcher_registry[SimulatedCuda] = _Callee
