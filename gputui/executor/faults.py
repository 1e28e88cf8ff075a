"""Puts a kernel's fault into words."""

from typing import Any, NamedTuple

from gputui.executor import abi
from gputui.executor.kernel import Kernel, LaunchConfig, place_of
from gputui.executor.memory import DEVICE_WINDOW, SHARED_WINDOW, SPACING, Memory
from gputui.kinds import Kind
from gputui.problem import Problem
from gputui.profile.profile import Dim3

ILLEGAL_ADDRESS = "cudaErrorIllegalAddress"
GUARD = "Check the index against the size before using it: a grid that was rounded up has more threads than elements."
VERBS = {abi.Access.LOAD: "read", abi.Access.STORE: "wrote", abi.Access.ATOMIC: "updated"}


class Wording(NamedTuple):
    kind: Kind
    error: str
    description: str
    advice: str


PLAIN = {
    abi.FaultKind.TRAP: Wording(Kind.TRAP, "cudaErrorLaunchFailure", "stopped the kernel", ""),
    abi.FaultKind.DEADLOCK: Wording(
        Kind.DEADLOCK,
        "cudaErrorLaunchTimeout",
        "is waiting for something that no running thread will do, so this is a deadlock",
        "Check that every path releases the lock or sets the flag, and that no block waits for one not yet started.",
    ),
    abi.FaultKind.TOO_DEEP: Wording(
        Kind.STACK_OVERFLOW,
        ILLEGAL_ADDRESS,
        "recursed too deeply",
        "Check the base case, or use a loop: a thread's stack is small.",
    ),
    abi.FaultKind.WILD_CALL: Wording(
        Kind.HOST_POINTER_ON_DEVICE,
        "cudaErrorInvalidPc",
        "called through a pointer that leads to no device function",
        "Take a function's address, or build an object with virtual functions, in device code.",
    ),
    abi.FaultKind.RUNAWAY: Wording(
        Kind.OUT_OF_BOUNDS, ILLEGAL_ADDRESS, "made a million bad accesses, so the launch was stopped", GUARD
    ),
    abi.FaultKind.NO_HOST_MEMORY: Wording(
        Kind.OUT_OF_MEMORY,
        "cudaErrorMemoryAllocation",
        "needs more memory than this computer can spare",
        "Use smaller local arrays, or check a smaller size.",
    ),
}


class Fault(NamedTuple):
    error: str
    problem: Problem
    thread: Dim3
    block: Dim3
    trap_code: int | None


def coordinates(number: int, sizes: Dim3) -> Dim3:
    return number % sizes[0], number // sizes[0] % sizes[1], number // (sizes[0] * sizes[1])


def who(fault: Any, config: LaunchConfig) -> str:
    return f"thread {coordinates(fault.thread, config.block)} of block {coordinates(fault.block, config.grid)}"


def explain(worker: Any, kernel: Kernel, config: LaunchConfig, memory: Memory) -> Fault:
    fault, widened = worker.fault, kernel.widened
    if fault.kind in (abi.FaultKind.DEADLOCK, abi.FaultKind.NO_HOST_MEMORY):
        instruction = widened.blocks[worker.executing].instructions[-1]
    else:
        instruction = widened.sites[fault.site].instruction
    if fault.kind == abi.FaultKind.ASSERTION:
        wording = Wording(
            Kind.ASSERTION, "cudaErrorAssert", f"failed the assertion `{_text(memory, fault.values[0])}`", ""
        )
    else:
        wording = PLAIN.get(fault.kind) or bad_access(fault, kernel, config, memory)
    place = place_of(instruction.location)
    problem = Problem(
        wording.kind,
        f"In {kernel.name}, {who(fault, config)} {wording.description}.",
        wording.advice,
        (place,) if place else (),
    )
    thread, block = coordinates(fault.thread, config.block), coordinates(fault.block, config.grid)
    return Fault(wording.error, problem, thread, block, fault.values[0] if fault.kind == abi.FaultKind.TRAP else None)


def _text(memory: Memory, address: int) -> str:
    allocation = memory.find(address)
    data = allocation.data[address - allocation.address :].tobytes() if allocation else b""
    return data.partition(b"\0")[0].decode(errors="replace")


def bad_access(fault: Any, kernel: Kernel, config: LaunchConfig, memory: Memory) -> Wording:
    site, address = kernel.widened.sites[fault.site], fault.values[0]
    size = site.width * site.parts
    description = f"{VERBS[site.access]} {size} byte{'s' if size > 1 else ''}"
    if fault.kind == abi.FaultKind.MISALIGNED:
        advice = "A value must lie at a multiple of its size. Check the offset of a pointer that was cast or viewed."
        return Wording(
            Kind.MISALIGNED,
            "cudaErrorMisalignedAddress",
            f"{description} at the misaligned address {address:#x}",
            advice,
        )
    if fault.kind == abi.FaultKind.READ_ONLY:
        return Wording(
            Kind.WRITE_TO_CONSTANT,
            ILLEGAL_ADDRESS,
            f"{description} of constant memory",
            "Only the host can write there.",
        )

    for array in kernel.layout.with_dynamic(config.dynamic_shared):
        if abs(address - array.address) < SPACING // 2:
            what = f"{array.space} array {array.name}" if array.name.isidentifier() else array.name
            return _overrun(description, address - array.address, array.size, what, size)
    if allocation := memory.nearest(address, within=SPACING // 2 if address in DEVICE_WINDOW else 4096):
        what = allocation.name or "the array" + (
            f" allocated on line {allocation.place.line}" if allocation.place else ""
        )
        return _overrun(description, address - allocation.address, allocation.size, what, size)
    if address < 4096:
        return Wording(
            Kind.OUT_OF_BOUNDS,
            ILLEGAL_ADDRESS,
            f"{description} through a null pointer",
            "Allocate it on the device first.",
        )
    if memory.was_freed(address):
        advice = "Free memory only after the last launch that uses it."
        return Wording(Kind.USE_AFTER_FREE, ILLEGAL_ADDRESS, f"{description} of memory that was already freed", advice)
    if SHARED_WINDOW - (1 << 40) <= address < DEVICE_WINDOW.stop:
        return Wording(
            Kind.OUT_OF_BOUNDS, ILLEGAL_ADDRESS, f"{description} at {address:#x}, far outside every array", GUARD
        )
    advice = "If that is a host pointer, copy the data to the device and pass the device's. Otherwise check the index."
    return Wording(
        Kind.HOST_POINTER_ON_DEVICE,
        ILLEGAL_ADDRESS,
        f"{description} at {address:#x}, which is not device memory",
        advice,
    )


def _overrun(description: str, offset: int, extent: int, what: str, size: int) -> Wording:
    where = f"at offset {offset:,} of {what}, which holds {extent:,} bytes"
    if offset % size == 0 and extent % size == 0:
        where += f" (element {offset // size:,} of {extent // size:,})"
    return Wording(Kind.OUT_OF_BOUNDS, ILLEGAL_ADDRESS, f"{description} {where}", GUARD)
