"""Finds a kernel or a device variable from the host address that stands for it."""

import re

from gputui.executor.kernel import Kernel
from gputui.executor.memory import Allocation, host_bytes
from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api.errors import failure
from gputui.languages.cuda_c.loading import LoadedModule
from gputui.languages.cuda_c.toolchain import Build
from gputui.languages.cuda_c.toolchain.device_link import private_name
from gputui.runtime.runtime import Runtime

MANAGED = re.compile(r'^@"?([^\s"]+)"? = .*, section "\.managed"', re.MULTILINE)


class Symbols:
    """Each GPU has its own copy of a module, and so of its variables."""

    def __init__(self, runtime: Runtime, build: Build) -> None:
        self._runtime = runtime
        self._built = {unit: each for each in build.modules for unit in each.units}
        self._managed = {name for each in build.modules for name in MANAGED.findall(each.ir)}
        self._stubs: dict[int, tuple[str, str]] = {}
        self._variables: dict[int, tuple[str, str]] = {}
        self._loaded: dict[tuple[int, str], LoadedModule] = {}

    def add_kernel(self, unit: str, stub: int, symbol: str) -> None:
        self._stubs[stub] = self._in_module(unit, symbol)

    def add_variable(self, unit: str, shadow: int, symbol: str, size: int) -> None:
        unit, symbol = self._variables[shadow] = self._in_module(unit, symbol)
        if symbol in self._managed:
            self._load(unit).module.place_variable(symbol, host_bytes(shadow, size))  # Host code uses it there.

    def _in_module(self, unit: str, symbol: str) -> tuple[str, str]:
        """A module goes by its first unit."""
        first, *others = self._built[unit].units
        return first, private_name(symbol, unit) if others else symbol

    def _load(self, unit: str) -> LoadedModule:
        if (key := (self._runtime.host.gpu, unit)) not in self._loaded:
            loaded = self._loaded[key] = LoadedModule(self._runtime, self._built[unit])
            for owner, symbol in self._variables.values() if key[0] else ():
                if owner == unit and symbol in self._managed:
                    loaded.module.share_variable(symbol, self._loaded[0, unit].module.variable(symbol))
        return self._loaded[key]

    def kernel(self, stub: int) -> Kernel:
        unit, symbol = self._stubs.get(stub, ("", ""))
        if not unit or symbol not in self._built[unit].kernels:
            raise failure("cudaErrorInvalidDeviceFunction", "that is not a __global__ function", kind=Kind.BAD_SYMBOL)
        return self._load(unit).kernel(symbol)

    def architecture(self, stub: int) -> int:
        """The one that a known kernel was compiled for, which `-arch` may set below the GPU's own."""
        return self._built[self._stubs[stub][0]].options.architecture_for(self._runtime.device.compute_capability)

    def variable(self, shadow: int) -> Allocation:
        if shadow not in self._variables:
            advice = "Give the __device__ or __constant__ variable itself: no &, no quotes and no index."
            raise failure("cudaErrorInvalidSymbol", "the symbol is not a device variable", advice, Kind.BAD_SYMBOL)
        unit, symbol = self._variables[shadow]
        return self._load(unit).module.variable(symbol)

    def is_shadow(self, address: int) -> bool:
        return address in self._variables

    def reset(self) -> None:
        for (gpu, _), loaded in self._loaded.items():
            if gpu == self._runtime.host.gpu:
                loaded.module.reset_variables()
            for kernel in loaded.kernels.values():
                kernel.dynamic_shared_opt_in = 0
