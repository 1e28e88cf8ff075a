"""Built device code, loaded on one GPU."""

from gputui.executor.dialect import CUDA_C
from gputui.executor.kernel import Kernel
from gputui.languages.cuda_c.toolchain import DeviceModule
from gputui.runtime.runtime import Runtime


class LoadedModule:
    def __init__(self, runtime: Runtime, built: DeviceModule) -> None:
        self.built = built
        self.module = runtime.load(built.ir, CUDA_C, built.options.device_debug, built.options.max_registers)
        self.kernels: dict[str, Kernel] = {}
        """Those that have been asked for, by symbol."""

    def kernel(self, symbol: str) -> Kernel:
        if symbol not in self.kernels:
            known = self.built.kernels[symbol]
            kernel = self.kernels[symbol] = self.module.kernel(symbol, known.name, known.signature)
            kernel.max_threads, kernel.library, kernel.sibling = known.max_threads, known.library, self.kernel
        return self.kernels[symbol]
