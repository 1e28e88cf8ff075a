"""Turns LLVM IR into machine code for this computer."""

import ctypes
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import llvmlite.binding as llvm

from gputui.executor.code_cache import cached

SUPPORT = Path(__file__).with_name("native") / "support.ll"
C_LIBRARY = {"win32": "ucrtbase", "darwin": "/usr/lib/libSystem.B.dylib"}.get(sys.platform, "libm.so.6")


class Processor(NamedTuple):
    triple: str
    name: str
    features: str = ""


@cache
def host() -> Processor:
    features = ""
    with suppress(RuntimeError):  # Not every platform can list them.
        features = llvm.get_host_cpu_features().flatten()
    return Processor(llvm.get_process_triple(), llvm.get_host_cpu_name(), features)


def host_machine(speed: int) -> llvm.TargetMachine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return machine_for(host(), speed)


def machine_for(processor: Processor, speed: int) -> llvm.TargetMachine:
    llvm.set_option("gputui", "-global-isel=false")  # On arm64 it cannot select 32-lane vectors.
    target = llvm.Target.from_triple(processor.triple)
    return target.create_target_machine(processor.name, processor.features, opt=speed, jit=True)


def machine_code(ir: str, machine: llvm.TargetMachine, optimise: bool = False) -> bytes:
    module = llvm.parse_assembly(ir, llvm.create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    if optimise:
        builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=1))
        builder.getModulePassManager().run(module, builder)
    code: bytes = machine.emit_object(module)
    return code


class MachineCode:
    """Machine code in memory, for as long as this object lives."""

    def __init__(self, code: bytes) -> None:
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), host_machine(0))
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()

    def address(self, function: str) -> int:
        """0 if there is none of that name."""
        return int(self._engine.get_function_address(function))


@cache
def support() -> MachineCode:
    """The code in native/."""
    _c_library()
    library = compiled(SUPPORT.read_text(encoding="utf-8"), speed=2)
    for routine in ("__extendhfsf2", "__truncsfhf2"):
        llvm.add_symbol(routine, library.address(routine))
    return library


def compiled(ir: str, speed: int, optimise: bool = False) -> MachineCode:
    return MachineCode(cached(lambda: machine_code(ir, host_machine(speed), optimise), ir, host(), speed, optimise))


def native_address(name: str) -> int:
    return libdevice_address(name.removeprefix("__nv_")) if name.startswith("__nv_") else support().address(name)


@cache
def _c_library() -> ctypes.CDLL:
    """Also shows LLVM the routines that its code calls without being asked to."""
    llvm.load_library_permanently(C_LIBRARY)
    if sys.platform == "win32":
        for probe in ("__chkstk", "___chkstk_ms"):
            llvm.add_symbol(probe, ctypes.cast(ctypes.windll.ntdll["__chkstk"], ctypes.c_void_p).value)
    return ctypes.CDLL(C_LIBRARY)


@cache
def libdevice_address(name: str) -> int:
    """The scalar code behind `__nv_NAME`, or 0."""
    if own := support().address(f"__nv_{name}"):
        return own
    for spelling in (name, f"_{name}"):  # Windows hides a few behind an underscore.
        with suppress(AttributeError):
            return ctypes.cast(_c_library()[spelling], ctypes.c_void_p).value or 0
    return 0
