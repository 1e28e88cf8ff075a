"""Finds a kernel or a device variable from the host address that stands for it."""

import re

from gputui.executor.dialect import CUDA_C
from gputui.executor.kernel import Kernel
from gputui.executor.memory import Allocation, host_bytes
from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api.errors import failure
from gputui.languages.cuda_c.toolchain import Build
from gputui.runtime.runtime import Runtime

MANAGED = re.compile(r'^@"?([^\s"]+)"? = .*, section "\.managed"', re.MULTILINE)


class Symbols:
    def __init__(self, runtime: Runtime, build: Build) -> None:
        self.kernel_symbols: dict[int, str] = {}
        self._build = build
        self._managed = set(MANAGED.findall(build.device_ir))
        self._module = runtime.load(build.device_ir, CUDA_C)
        self._kernels: dict[int, Kernel] = {}
        self._variables: dict[int, str] = {}

    def add_variable(self, shadow: int, symbol: str, size: int) -> None:
        """A `__managed__` variable lives in its shadow, which the host code reads and writes directly."""
        self._variables[shadow] = symbol
        if symbol in self._managed:
            self._module.place_variable(symbol, host_bytes(shadow, size))

    def kernel(self, stub: int) -> Kernel:
        if stub not in self._kernels:
            if (symbol := self.kernel_symbols.get(stub)) not in self._build.kernels:
                raise failure(
                    "cudaErrorInvalidDeviceFunction", "that is not a __global__ function", kind=Kind.BAD_SYMBOL
                )
            known = self._build.kernels[symbol]
            self._kernels[stub] = self._module.kernel(symbol, known.name, known.signature)
            self._kernels[stub].max_threads = known.max_threads
        return self._kernels[stub]

    def variable(self, shadow: int) -> Allocation:
        if shadow not in self._variables:
            advice = "Give the __device__ or __constant__ variable itself: no &, no quotes and no index."
            raise failure("cudaErrorInvalidSymbol", "the symbol is not a device variable", advice, Kind.BAD_SYMBOL)
        return self._module.variable(self._variables[shadow])

    def is_shadow(self, address: int) -> bool:
        return address in self._variables

    def reset(self) -> None:
        self._module.reset_variables()
        for kernel in self._kernels.values():
            kernel.dynamic_shared_opt_in = 0
