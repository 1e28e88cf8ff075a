"""Finds a kernel or a device variable from the host address that stands for it."""

import re

from gputui.executor.dialect import CUDA_C
from gputui.executor.kernel import Kernel
from gputui.executor.memory import Allocation, host_bytes
from gputui.executor.module import Module
from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api.errors import failure
from gputui.languages.cuda_c.toolchain import Build, DeviceModule
from gputui.languages.cuda_c.toolchain.device_link import private_name
from gputui.runtime.runtime import Runtime

MANAGED = re.compile(r'^@"?([^\s"]+)"? = .*, section "\.managed"', re.MULTILINE)


class Symbols:
    def __init__(self, runtime: Runtime, build: Build) -> None:
        self._modules: dict[str, tuple[DeviceModule, Module]] = {}
        for each in build.modules:
            loaded = runtime.load(each.ir, CUDA_C, each.options.device_debug, each.options.max_registers)
            self._modules |= dict.fromkeys(each.units, (each, loaded))
        self._managed = {name for each in build.modules for name in MANAGED.findall(each.ir)}
        self._stubs: dict[int, tuple[str, str]] = {}
        self._kernels: dict[int, Kernel] = {}
        self._variables: dict[int, tuple[Module, str]] = {}

    def add_kernel(self, unit: str, stub: int, symbol: str) -> None:
        self._stubs[stub] = unit, self._in_module(unit, symbol)

    def add_variable(self, unit: str, shadow: int, symbol: str, size: int) -> None:
        """A `__managed__` variable lives in its shadow, which the host code reads and writes directly."""
        module, symbol = self._variables[shadow] = self._modules[unit][1], self._in_module(unit, symbol)
        if symbol in self._managed:
            module.place_variable(symbol, host_bytes(shadow, size))

    def _in_module(self, unit: str, symbol: str) -> str:
        return private_name(symbol, unit) if len(self._modules[unit][0].units) > 1 else symbol

    def kernel(self, stub: int) -> Kernel:
        if stub not in self._kernels:
            unit, symbol = self._stubs.get(stub, ("", ""))
            if not unit or symbol not in self._modules[unit][0].kernels:
                raise failure(
                    "cudaErrorInvalidDeviceFunction", "that is not a __global__ function", kind=Kind.BAD_SYMBOL
                )
            built, module = self._modules[unit]
            known = built.kernels[symbol]
            self._kernels[stub] = module.kernel(symbol, known.name, known.signature)
            self._kernels[stub].max_threads = known.max_threads
        return self._kernels[stub]

    def variable(self, shadow: int) -> Allocation:
        if shadow not in self._variables:
            advice = "Give the __device__ or __constant__ variable itself: no &, no quotes and no index."
            raise failure("cudaErrorInvalidSymbol", "the symbol is not a device variable", advice, Kind.BAD_SYMBOL)
        module, symbol = self._variables[shadow]
        return module.variable(symbol)

    def is_shadow(self, address: int) -> bool:
        return address in self._variables

    def reset(self) -> None:
        for _, module in self._modules.values():
            module.reset_variables()
        for kernel in self._kernels.values():
            kernel.dynamic_shared_opt_in = 0
