"""What `-Xptxas -v` prints."""

from collections.abc import Iterator

from gputui.device.spec import Device
from gputui.executor.dialect import CUDA_C
from gputui.executor.kernel import Compilation
from gputui.executor.memory import Memory
from gputui.executor.module import Module
from gputui.ir.operations import Op
from gputui.languages.cuda_c.toolchain import DeviceModule
from gputui.problem import Refusal

INFO = "ptxas info    : "


def ptxas_lines(modules: list[DeviceModule], device: Device) -> Iterator[str]:
    yield f"{INFO}This is gputui's nvcc. Registers and spills are modelled: only NVIDIA's compiler knows them."
    for built in modules:
        options, architecture = built.options, built.options.architecture_for(device.compute_capability)
        module = Module(
            built.ir, device, Memory(), Compilation(CUDA_C, options.device_debug, False, options.max_registers, False)
        )
        for symbol, known in built.kernels.items():
            yield f"{INFO}Compiling entry function '{symbol}' for 'sm_{architecture}'"
            try:
                kernel = module.kernel(symbol, known.name, known.signature)
            except Refusal as refusal:  # It may call into a file that is yet to be linked.
                yield f"{INFO}{refusal.problem.message}"
                continue
            registers = kernel.registers_for(known.max_threads or 1)
            spilled = 4 * max(0, kernel.wanted_registers - registers)
            frame = kernel.local_bytes + spilled
            barriers = any(each.op in (Op.BARRIER, Op.BARRIER_VOTE) for each in kernel.program.instructions())
            shared = f", {kernel.static_shared} bytes smem" if kernel.static_shared else ""
            yield f"{INFO}Function properties for {symbol}"
            yield f"    {frame} bytes stack frame, {spilled} bytes spill stores, {spilled} bytes spill loads"
            yield f"{INFO}Used {registers} registers, used {int(barriers)} barriers{shared}"
