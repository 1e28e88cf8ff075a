"""Compiles a string of CUDA C, and launches its kernels."""

import os
import re
from collections.abc import Sequence
from functools import cache

from gputui.builds.flags import NVCC, read_flags
from gputui.builds.gathering import Gathered
from gputui.executor.kernel import Kernel, LaunchConfig
from gputui.files.source import Source
from gputui.kinds import Kind
from gputui.languages.cuda_c.loading import LoadedModule
from gputui.languages.cuda_c.toolchain import build_device_code
from gputui.languages.python.cupy import calls
from gputui.languages.python.cupy.calls import DESCRIPTIONS, CUDADriverError, api
from gputui.languages.python.cupy.streams import Stream, get_current_stream
from gputui.languages.python.host_api.errors import DRIVER_NAMES, carrying, explained, from_runtime
from gputui.languages.python.host_api.session import session
from gputui.runtime.errors import CudaError, KernelFault
from gputui.runtime.work import Launch

NAMED = re.compile(r"^@gputui_named_(\d+) = [^@\n]*@([\w$.]+)", re.MULTILINE)


class Compiled:
    def __init__(self, code: str, options: tuple[str, ...], names: tuple[str, ...]) -> None:
        runtime = session.runtime
        words = [word for option in options for word in option.split(maxsplit=1)]
        code += "".join(
            f'\nextern "C" __device__ __attribute__((used)) void* gputui_named_{number} = (void*)({name});'
            for number, name in enumerate(names)
        )
        gathered = Gathered(Source(os.path.abspath("kernel string.cu"), code), read_flags(words, NVCC).options)
        built = build_device_code(gathered, runtime.settings, runtime.report)
        self._symbols = {names[int(number)]: symbol for number, symbol in NAMED.findall(built.ir)}
        self._loaded = LoadedModule(runtime, built)
        self.module = self._loaded.module

    def kernel(self, name: str) -> Kernel:
        symbol = self._symbols.get(name, name)
        if symbol not in self._loaded.built.kernels:
            raise self._not_found(name)
        return self._loaded.kernel(symbol)

    def _not_found(self, name: str) -> CUDADriverError:
        names = [known.name for known in self._loaded.built.kernels.values()]
        if name.partition("<")[0] in names or "<" in name:
            advice = 'Write extern "C" before it, or list it in a RawModule\'s name_expressions.'
        else:
            advice = f"Its kernels are {', '.join(names)}." if names else "It has no __global__ function."
        error = CUDADriverError("CUDA_ERROR_NOT_FOUND: named symbol not found")
        return explained(error, Kind.BAD_SYMBOL, f"The compiled code has no kernel by the name {name}.", advice)


def compiled(code: str, options: Sequence[str], names: Sequence[str] = ()) -> Compiled:
    runtime = session.runtime
    return _compiled(code, tuple(options), tuple(names), runtime.host.gpu, runtime.settings.check)


@cache
def _compiled(code: str, options: tuple[str, ...], names: tuple[str, ...], gpu: int, is_checked: bool) -> Compiled:
    return Compiled(code, options, names)


def launch(
    kernel: Kernel,
    config: LaunchConfig,
    arguments: Sequence[bytes],
    overhead: float,
    stream: Stream | None = None,
    cooperative: bool = False,
) -> None:
    """As the driver does, it takes from each argument as many bytes as its parameter has, whatever their types."""
    runtime, parameters = session.runtime, bytearray(kernel.program.parameter_bytes)
    for (offset, size), value in zip(kernel.program.parameter_layout, arguments, strict=False):
        parameters[offset : offset + min(size, len(value))] = value[:size]
    calls.pay_for_compiling(kernel.name, calls.RAW_COMPILATION if overhead == calls.RAW_LAUNCH else calls.COMPILATION)
    with api("cuLaunchKernel", overhead):
        try:
            runtime.submit(
                (stream or get_current_stream()).queue, Launch(kernel, config, bytes(parameters), cooperative)
            )
        except KernelFault as error:
            runtime.report(error.problem)  # Now, so that a program which never waits or catches it still tells.
            session.fault = from_runtime(error)
        except CudaError as error:
            text = f"{DRIVER_NAMES.get(error.name, error.name)}: {DESCRIPTIONS.get(error.name, error.problem.message)}"
            raise carrying(CUDADriverError(text), error.problem) from None
