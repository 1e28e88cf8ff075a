"""Turns a CUDA C program into a library of host code and a module of device IR, with clang from the `ziglang` wheel."""

from gputui.languages.cuda_c.toolchain.builder import Build, DeviceModule, build, build_device_code
from gputui.languages.cuda_c.toolchain.kernels import KernelInfo

__all__ = ["Build", "DeviceModule", "KernelInfo", "build", "build_device_code"]
