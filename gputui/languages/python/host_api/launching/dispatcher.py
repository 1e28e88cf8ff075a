"""What `cuda.jit` returns: it compiles a function for the types that it meets, and launches it."""

import inspect
from collections.abc import Callable, Sequence
from functools import lru_cache, partialmethod, update_wrapper
from types import MethodType
from typing import Any, Self, TextIO

from numba.core import sigutils, types

from gputui.executor.kernel import LaunchConfig
from gputui.kinds import Kind
from gputui.languages.python.compiler import DeviceFunction, Options
from gputui.languages.python.host_api.errors import explained, lacking
from gputui.languages.python.host_api.launching.arguments import type_of
from gputui.languages.python.host_api.launching.configuration import ConfiguredKernel, config_of, not_configured
from gputui.languages.python.host_api.launching.overload import LaunchOptions, Overload
from gputui.languages.python.host_api.launching.signatures import best_match, check_against_signature
from gputui.languages.python.host_api.pickling import PickledByValue
from gputui.languages.python.host_api.session import host_call, session
from gputui.languages.python.host_api.streams import AnyStream, queue_of

Types = tuple[Any, ...]


class CUDADispatcher(DeviceFunction, PickledByValue):
    __name__: str

    def __init__(
        self,
        function: Callable[..., Any],
        options: Options,
        launch_options: LaunchOptions,
        is_device: bool = False,
        signatures: Sequence[Any] = (),
    ) -> None:
        super().__init__(function, options, signatures)
        update_wrapper(self, function)
        self.specialized = False
        self.specializations: dict[Types, CUDADispatcher] = {}
        self._launch_options = launch_options
        self._is_device = is_device
        self._can_compile = True
        self._kernels: dict[Types, Overload] = {}
        self._by_type_codes: dict[tuple[int, ...], Overload] = {}
        self._remembered_configure = lru_cache(maxsize=128, typed=True)(self.configure)

    def __repr__(self) -> str:
        return f"CUDADispatcher({self.py_func!r})"

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def _states(self) -> dict[str, Any]:
        """It is pickled as its source function, and compiled again where it is used."""
        options = self.options, self._launch_options, self._is_device
        return {"arguments": (self.py_func, *options, self.declared_signatures)}

    @classmethod
    def _rebuild(cls, **states: Any) -> Self:
        return cls(*states["arguments"])

    # Launching

    def __call__(self, *arguments: Any, **keywords: Any) -> None:
        raise self._not_a_kernel(ValueError) if self._is_device else not_configured(self.__name__)

    def __getitem__(self, configuration: Any) -> Callable[..., None]:
        if not isinstance(configuration, tuple) or not 2 <= len(configuration) <= 4:
            raise not_configured(self.__name__, "must specify at least the griddim and blockdim.")
        try:
            hash(configuration)
        except TypeError:
            return self.configure(*configuration)
        return self._remembered_configure(*configuration)

    @host_call
    def configure(self, griddim: Any, blockdim: Any, stream: AnyStream = 0, sharedmem: int = 0) -> Callable[..., None]:
        queue_of(stream)
        return ConfiguredKernel(self._launch, config_of(self.__name__, griddim, blockdim, sharedmem), stream)

    def forall(self, ntasks: int, tpb: int = 0, stream: AnyStream = 0, sharedmem: int = 0) -> Callable[..., None]:
        if ntasks < 0:
            raise ValueError(f"Can't create ForAll with negative task count: {ntasks}")

        @host_call
        def launch(*arguments: Any) -> None:
            if ntasks:
                threads = tpb or self._kernel_for(arguments).fullest_block(sharedmem)
                self[(ntasks + threads - 1) // threads, threads, stream, sharedmem](*arguments)

        return launch

    @host_call
    def _launch(self, config: LaunchConfig, stream: AnyStream, /, *arguments: Any, **keywords: Any) -> None:
        if keywords:
            message = f"A kernel takes its arguments by position, and {self.__name__} is given {next(iter(keywords))}=."
            raise explained(TypeError(message), Kind.INVALID_LAUNCH, message, "Remove the names from the call.")
        self._kernel_for(arguments).launch(arguments, config, stream)

    def _kernel_for(self, arguments: Sequence[Any]) -> Overload:
        given = tuple(map(type_of, arguments))
        codes = tuple([kind._code for kind in given])  # Numba's types are slow to hash.
        if (kernel := self._by_type_codes.get(codes)) is None:
            kernel = self._by_type_codes[codes] = self._resolve(given)
        return kernel

    def _resolve(self, given: Types) -> Overload:
        self._check_count(len(given))
        if self.specialized and not self._is_device:
            (kernel,) = self._kernels.values()
            check_against_signature(self.__name__, given, kernel.argument_types)
            return kernel
        if self._can_compile or self._is_device:
            return self.compile(given)
        return self._kernels[best_match(self.py_func, given, list(self._kernels))]

    def _check_count(self, count: int) -> None:
        parameters = inspect.signature(self.py_func).parameters
        if count != len(parameters) and not self.py_func.__code__.co_flags & inspect.CO_VARARGS:
            message = f"{self.__name__}({', '.join(parameters)}) takes {len(parameters)} arguments, not {count}."
            advice = "Pass every argument. A launch does not fill in default values."
            raise explained(TypeError(message), Kind.INVALID_LAUNCH, message, advice)

    def _not_a_kernel(self, kind: type[Exception]) -> Exception:
        message = f"{self.__name__} is a device function, so only a kernel can call it."
        advice = f"Call it from a kernel, or run it on the host as {self.__name__}.py_func(...)."
        return explained(
            kind(f"Cannot compile a device function as a kernel: {message}"), Kind.INVALID_LAUNCH, message, advice
        )

    # Compiling

    @host_call
    def compile(self, sig: Any) -> Overload:
        if self._is_device:
            raise self._not_a_kernel(RuntimeError)
        argument_types = tuple(sigutils.normalize_signature(sig)[0])
        if argument_types not in self._kernels:
            if not self._can_compile:
                raise RuntimeError("Compilation disabled")
            session.need_context()
            self._kernels[argument_types] = Overload(self, argument_types, self._launch_options)
        return self._kernels[argument_types]

    def disable_compile(self, val: bool = True) -> None:
        self._can_compile = not val

    @host_call
    def specialize(self, *arguments: Any) -> "CUDADispatcher":
        if self.specialized:
            raise RuntimeError("Dispatcher already specialized")
        given = tuple(each if isinstance(each, types.Type) else type_of(each) for each in arguments)
        if given not in self.specializations:
            special = CUDADispatcher(self.py_func, self.options, self._launch_options, self._is_device)
            special.compile(given)
            special.specialized, special._can_compile = True, False
            self.specializations[given] = special
        return self.specializations[given]

    # Inspecting

    @property
    def overloads(self) -> dict[Types, Any]:
        return self._kernels or self._callee.overloads

    @property
    def signatures(self) -> list[Types]:
        return list(self.overloads)

    @property
    def nopython_signatures(self) -> list[Any]:
        return [overload.signature for overload in self.overloads.values()]

    @property
    def extensions(self) -> list[Any]:
        return self._launch_options.extensions

    def inspect_llvm(self, signature: Any = None) -> Any:
        texts = {types: callee.library.get_llvm_str() for types, callee in self._callee.overloads.items()}
        texts |= {types: kernel.inspect_llvm() for types, kernel in self._kernels.items()}
        return texts if signature is None else texts[tuple(getattr(signature, "args", signature))]

    def inspect_types(self, file: TextIO | None = None) -> None:
        for kernel in self._kernels.values():
            kernel.inspect_types(file)
        for callee in self._callee.overloads.values():
            print(callee.type_annotation, file=file)

    def _figure(self, name: str, signature: Any = None) -> Any:
        figures = {types: getattr(kernel, name) for types, kernel in self._kernels.items()}
        if signature is not None:
            return figures[tuple(getattr(signature, "args", signature))]
        return next(iter(figures.values())) if self.specialized else figures

    def _lacks(self, what: str, *arguments: Any, **keywords: Any) -> None:
        raise lacking(what)

    get_regs_per_thread = partialmethod(_figure, "regs_per_thread")
    get_shared_mem_per_block = partialmethod(_figure, "shared_mem_per_block")
    get_local_mem_per_thread = partialmethod(_figure, "local_mem_per_thread")
    get_const_mem_size = partialmethod(_figure, "const_mem_size")
    get_max_threads_per_block = partialmethod(_figure, "max_threads_per_block")
    inspect_asm = partialmethod(_lacks, "inspect_asm, because it makes no PTX")
    inspect_sass = inspect_sass_cfg = partialmethod(_lacks, "inspect_sass, because it makes no SASS")
    compile_device = host_call(DeviceFunction.compile_device)
