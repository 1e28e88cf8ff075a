"""`RawKernel` and `RawModule`."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from gputui.executor.kernel import Kernel, LaunchConfig
from gputui.executor.memory import Allocation
from gputui.kinds import Kind
from gputui.languages.python.cupy import calls
from gputui.languages.python.cupy.calls import cupy_call, lacking
from gputui.languages.python.cupy.kernels import module, origin
from gputui.languages.python.cupy.kernels.arguments import declared_parameters, mismatches, packed
from gputui.languages.python.cupy.memory import Memory, MemoryPointer
from gputui.languages.python.cupy.streams import Stream
from gputui.languages.python.host_api.errors import explained
from gputui.languages.python.host_api.session import session
from gputui.runtime.launch_limits import most_dynamic_shared, most_threads


class RawModule:
    @cupy_call
    def __init__(
        self,
        *,
        code: str | None = None,
        path: str | None = None,
        options: Sequence[str] = (),
        backend: str = "nvrtc",
        translate_cucomplex: bool = False,
        enable_cooperative_groups: bool = False,
        name_expressions: Sequence[str] | None = None,
        jitify: bool = False,
    ) -> None:
        if code is None:
            raise lacking("modules from a file of PTX or machine code")
        self.code, self.options, self.backend, self.name_expressions = code, tuple(options), backend, name_expressions
        self.enable_cooperative_groups = enable_cooperative_groups
        self._located = origin.located(code, origin.at_call())
        self._globals: dict[str, Allocation] = {}

    @cupy_call
    def compile(self, log_stream: Any = None) -> None:
        self._compiled()

    def _compiled(self) -> module.Compiled:
        compiled = module.compiled(self._located, self.options, self.name_expressions or ())
        for name, allocation in self._globals.items():  # A checked cell has a build of its own.
            compiled.module.share_variable(name, allocation)
        return compiled

    def get_function(self, name: str) -> "RawKernel":
        kernel = object.__new__(RawKernel)
        kernel._module, kernel.name = self, name
        kernel.compile()
        return kernel

    @cupy_call
    def get_global(self, name: str) -> MemoryPointer:
        allocation = self._globals[name] = self._compiled().module.variable(name)
        return MemoryPointer(Memory(allocation, allocation.size, []))


class RawKernel:
    def __init__(
        self, code: str, name: str, options: Sequence[str] = (), backend: str = "nvrtc", **choices: bool
    ) -> None:
        self._module, self.name = RawModule(code=code, options=options, backend=backend, **choices), name  # type: ignore[arg-type]

    code = property(lambda self: self._module.code)
    options = property(lambda self: self._module.options)

    @cupy_call
    def _kernel(self) -> Kernel:
        return self._module._compiled().kernel(self.name)

    @cached_property
    def _declared(self) -> list[str]:
        return declared_parameters(self.code, self.name)

    def compile(self, log_stream: Any = None) -> None:
        self._kernel()

    @cupy_call
    def __call__(
        self, grid: Any, block: Any, args: Sequence[Any], *, shared_mem: int = 0, stream: Stream | None = None
    ) -> None:
        config = LaunchConfig(_three("grid", grid), _three("block", block), int(shared_mem))
        kernel, values = self._kernel(), list(map(packed, args))
        if len(values) < (count := len(kernel.program.parameter_layout)):
            message = (
                f"{self.name} takes {count} arguments, and is given {len(values)}. On a GPU that may crash Python."
            )
            raise explained(TypeError(message), Kind.INVALID_LAUNCH, message, "Pass them all, in one tuple.")
        for problem in mismatches(self.name, self._declared, args):
            session.runtime.report(problem)
        module.launch(kernel, config, values, calls.RAW_LAUNCH, stream, self._module.enable_cooperative_groups)

    @property
    def attributes(self) -> dict[str, int]:
        kernel, device = self._kernel(), session.runtime.device
        version = 10 * device.compute_capability[0] + device.compute_capability[1]
        return {
            "max_threads_per_block": most_threads(device, kernel),
            "shared_size_bytes": kernel.static_shared,
            "const_size_bytes": kernel.program.constant_bytes,
            "local_size_bytes": kernel.local_bytes,
            "num_regs": kernel.registers,
            "ptx_version": version,
            "binary_version": version,
            "cache_mode_ca": 0,
            "max_dynamic_shared_size_bytes": most_dynamic_shared(device, kernel),
            "preferred_shared_memory_carveout": -1,
        }

    def __getattr__(self, name: str) -> int:
        if name.startswith("_") or name not in self.attributes:
            raise AttributeError(f"'RawKernel' object has no attribute {name!r}")
        return self.attributes[name]

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "max_dynamic_shared_size_bytes":
            self._kernel().dynamic_shared_opt_in = value
        else:
            super().__setattr__(name, value)


def _three(what: str, sizes: Any) -> tuple[int, int, int]:
    if not isinstance(sizes, tuple):
        message = f"Argument {what!r} has incorrect type (expected tuple, got {type(sizes).__name__})"
        raise explained(TypeError(message), Kind.INVALID_LAUNCH, f"{message}.", "A tuple of one size is (n,).")
    x, y, z = (*map(int, sizes), 1, 1, 1)[:3]
    return x, y, z
