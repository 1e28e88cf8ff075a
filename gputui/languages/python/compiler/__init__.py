"""Python functions to kernel IR, through a private Numba target. Numba's internals are used nowhere else."""

from .call_convention import KernelException
from .device_function import DeviceFunction, instrument, load_contexts
from .kernel import CompiledKernel, compile_kernel
from .options import Options

__all__ = [
    "CompiledKernel",
    "DeviceFunction",
    "KernelException",
    "Options",
    "compile_kernel",
    "instrument",
    "load_contexts",
]
