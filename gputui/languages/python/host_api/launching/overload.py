"""A kernel compiled for one set of argument types, loaded and ready to launch."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import prod
from typing import Any, TextIO

from numba.core import types

from gputui.executor.dialect import NUMBA
from gputui.executor.faults import Fault
from gputui.executor.kernel import Kernel, LaunchConfig
from gputui.kinds import Kind
from gputui.languages.python.compiler import CompiledKernel, DeviceFunction, compile_kernel
from gputui.languages.python.host_api import costs
from gputui.languages.python.host_api.errors import carrying, from_runtime
from gputui.languages.python.host_api.launching.arguments import WriteBacks, on_the_device
from gputui.languages.python.host_api.launching.frozen import frozen_globals, stale_global
from gputui.languages.python.host_api.memory.layout import as_sizes
from gputui.languages.python.host_api.session import session
from gputui.languages.python.host_api.streams import AnyStream, queue_of
from gputui.languages.python.places import caller
from gputui.problem import Place, Problem
from gputui.profile.constants import WARP_SIZE
from gputui.runtime.errors import CudaError, KernelFault
from gputui.runtime.launch_limits import blocks_per_sm, fullest_block, most_threads
from gputui.runtime.work import Launch


@dataclass(frozen=True)
class LaunchOptions:
    """The choices of `cuda.jit` that leave a function's code as it is."""

    max_registers: int | None = None
    max_threads: int | None = None
    extensions: list[Any] = field(default_factory=list)


class Overload:
    def __init__(self, function: DeviceFunction, argument_types: tuple[Any, ...], options: LaunchOptions) -> None:
        self.argument_types = argument_types
        self.signature = types.void(*argument_types)
        self._function, self._options = function, options
        self._builds: dict[bool, tuple[CompiledKernel, Kernel]] = {}
        self._build()
        self._frozen = list(frozen_globals(function.py_func))
        self.cooperative = self._compiled.cooperative
        session.pay_for_compiling(self._kernel.name)

    def _build(self) -> None:
        """With or without the checker's instruments, since a notebook checks some cells and not others."""
        function, options, is_checked = self._function, self._options, session.runtime.settings.check
        if is_checked not in self._builds:
            compiled = compile_kernel(function.py_func, self.argument_types, function.options)
            name, spelled = function.py_func.__name__, ", ".join(map(spelling, self.argument_types))
            kernel = session.runtime.load(compiled.ir, NUMBA).kernel(compiled.symbol, name, f"{name}({spelled})")
            kernel.max_registers = options.max_registers or kernel.max_registers
            kernel.max_threads = options.max_threads or 0
            self._builds[is_checked] = compiled, kernel
        self._compiled, self._kernel = self._builds[is_checked]

    @property
    def regs_per_thread(self) -> int:
        return self._kernel.registers_for(WARP_SIZE)

    @property
    def shared_mem_per_block(self) -> int:
        return self._kernel.static_shared

    @property
    def local_mem_per_thread(self) -> int:
        return self._kernel.local_bytes

    @property
    def const_mem_size(self) -> int:
        return self._kernel.program.constant_bytes

    @property
    def max_threads_per_block(self) -> int:
        return most_threads(session.runtime.device, self._kernel)

    def inspect_llvm(self) -> str:
        return self._compiled.ir

    def inspect_types(self, file: TextIO | None = None) -> None:
        heading = f"{self._kernel.name} {self.argument_types}"
        print(heading, "-" * 80, self._compiled.type_annotation, "=" * 80, sep="\n", file=file)

    def max_cooperative_grid_blocks(self, blockdim: Any, dynsmemsize: int = 0) -> int:
        device = session.runtime.device
        return blocks_per_sm(device, self._kernel, prod(as_sizes(blockdim)), dynsmemsize) * device.sms

    def fullest_block(self, dynamic_shared: int) -> int:
        return fullest_block(session.runtime.device, self._kernel, dynamic_shared)

    def launch(self, arguments: Sequence[Any], config: LaunchConfig, stream: AnyStream) -> None:
        self._build()
        write_backs: WriteBacks = []
        values = []
        for kind, value in zip(self.argument_types, arguments, strict=True):
            for extension in reversed(self._options.extensions):
                kind, value = extension.prepare_args(kind, value, stream=stream, retr=write_backs)
            values.append(on_the_device(kind, value, write_backs, stream))

        runtime = session.runtime
        with session.driver_call("cuLaunchKernel", costs.LAUNCH + costs.LAUNCH_ARGUMENT * len(values)):
            for frozen in self._frozen:
                if warning := stale_global(frozen, self._kernel.name, runtime.host.here):
                    self._frozen = [each for each in self._frozen if each is not frozen]
                    runtime.report(warning)
            try:
                runtime.submit(queue_of(stream), Launch(self._kernel, config, self._compiled.pack(values)))
            except KernelFault as error:
                if error.fault.trap_code in self._compiled.exceptions:
                    raise self._raised_in_kernel(error.fault) from None
                runtime.report(error.problem)  # Now, so that a program which never waits or catches it still tells.
                session.fault = from_runtime(error)
            except CudaError as error:
                if runtime.settings.check:  # The program may catch it and carry on.
                    runtime.report(error.problem)
                raise
        for write_back in write_backs:
            write_back()

    def _raised_in_kernel(self, fault: Fault) -> BaseException:
        """The exception of a `debug=True` kernel, with Numba's text."""
        raised, thread, block = self._compiled.exceptions[fault.trap_code or 0], fault.thread, fault.block
        where = f"tid={[*reversed(thread)]} ctaid={[*reversed(block)]}"
        if raised.file:
            where = f"In function {raised.function!r}, file {os.path.abspath(raised.file)}, line {raised.line}, {where}"
        detail = f": {raised.args[0]}" if raised.args else ""
        place = Place(raised.file, raised.line) if raised.file else caller()
        message = f"{self._kernel.name} raised {raised.kind.__name__} in thread {thread} of block {block}"
        advice = "Check the values that reach this line in that thread."
        problem = Problem(Kind.KERNEL_EXCEPTION, message + (detail or "."), advice, (place,) if place else ())
        return carrying(raised.kind(where + detail, *raised.args[1:]), problem)


def spelling(kind: Any) -> str:
    """A type as it is written in a signature."""
    if not isinstance(kind, types.Array):
        return "record" if isinstance(kind, types.Record) else str(kind)
    axes = [":"] * kind.ndim
    if axes and kind.layout != "A":
        axes[-1 if kind.layout == "C" else 0] = "::1"
    return f"{spelling(kind.dtype)}[{', '.join(axes) or '()'}]"
