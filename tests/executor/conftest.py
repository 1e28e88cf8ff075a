"""A runtime in the test process, driven below `numba.cuda`: by kernel IR, or by a Python function."""

import struct
from types import SimpleNamespace

import numba
import numpy as np
import pytest

from gputui.device.catalog import load_device
from gputui.executor.dialect import NUMBA
from gputui.executor.kernel import LaunchConfig
from gputui.languages.python.compiler import Options, compile_kernel
from gputui.runtime.runtime import Runtime
from gputui.runtime.settings import Settings
from gputui.runtime.work import Launch


class Gpu:
    def __init__(self, device="h100", tier=1, **settings):
        self._tier = tier
        self.runtime = Runtime(Settings(device=load_device(device), **settings), self)
        self.printed, self.problems = [], []
        self.runtime.serve_compiled_code(self.printed.append, lambda: None, np.copyto)

    def progress(self, progress):
        pass

    def problem(self, problem):
        self.problems.append(problem)

    def run(self, kernel, blocks, threads, *arrays, shared=0):
        """Copies the arrays in and out, and returns the launch. An IR kernel is `@k`, with a pointer for each."""
        runtime, shape = self.runtime, LaunchConfig((blocks, 1, 1), (threads, 1, 1), shared)
        allocations = [runtime.heap.allocate(array.nbytes) for array in arrays]
        for allocation, array in zip(allocations, arrays, strict=True):
            allocation.data[:] = array.reshape(-1).view(np.uint8)
        if isinstance(kernel, str):
            ir, symbol = kernel, "k"
            parameters = struct.pack(f"{len(arrays)}Q", *(allocation.address for allocation in allocations))
        else:
            compiled = compile_kernel(kernel, tuple(map(numba.typeof, arrays)), Options())
            ir, symbol = compiled.ir, compiled.symbol
            parameters = compiled.pack(
                [
                    SimpleNamespace(address=at.address, shape=a.shape, strides=a.strides, size=a.size, dtype=a.dtype)
                    for at, a in zip(allocations, arrays, strict=True)
                ]
            )
        self._last = Launch(runtime.load(ir, NUMBA).kernel(symbol, "k", "k()"), shape, parameters)
        tiers = self._last.kernel.tiers
        if self._tier == 2:
            tiers.promote(at_any_size=True)
        tiers.has_more = False
        launch = self.again()
        for allocation, array in zip(allocations, arrays, strict=True):
            array.reshape(-1).view(np.uint8)[:] = allocation.data
        return launch

    def again(self):
        """Repeats the last launch on the same device memory."""
        with self.runtime.api("launch", None):
            self.runtime.submit(self.runtime.default_stream, self._last)
            self.runtime.synchronize()
        return self.runtime.profile(()).launches[-1]


@pytest.fixture
def make_gpu():
    return Gpu


@pytest.fixture(params=["release", "debug"])
def gpu(request):
    return Gpu(strict_bounds=True, debug_build=request.param == "debug")
