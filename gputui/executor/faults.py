"""Puts a kernel's fault into words."""

from typing import Any, NamedTuple

from gputui.executor import abi
from gputui.executor.context import LaunchContext
from gputui.executor.kernel import place_of
from gputui.executor.memory import DEVICE_WINDOW, PAGE, SHARED_WINDOW, Memory
from gputui.executor.overruns import GUARD, describe, find_overrun
from gputui.ir.operations import Op
from gputui.kinds import Kind
from gputui.problem import Problem
from gputui.profile.profile import Dim3, coordinates

ILLEGAL_ADDRESS = "cudaErrorIllegalAddress"
OUTSIDE_A_SURFACE = 0x0C00_0000_0000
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
    log: str = ""
    """What CUDA itself would write to stderr."""


def explain(worker: Any, context: LaunchContext) -> Fault:
    fault, widened, config = worker.fault, context.kernel.widened, context.config
    if fault.kind in (abi.FaultKind.DEADLOCK, abi.FaultKind.NO_HOST_MEMORY):
        instruction = widened.blocks[worker.executing].instructions[-1]
    else:
        instruction = widened.sites[fault.site].instruction
    if fault.kind == abi.FaultKind.ASSERTION:
        text = _text(context.memory, fault.values[0])
        wording = Wording(Kind.ASSERTION, "cudaErrorAssert", f"failed the assertion `{text}`", "")
    else:
        wording = PLAIN.get(fault.kind) or bad_access(fault, context)
    message, place = (
        f"In {context.kernel.name}, {context.who(fault)} {wording.description}.",
        place_of(instruction.location),
    )
    problem = Problem(
        wording.kind, message, wording.advice, (place,) if place else (), moment=context.moment(fault, instruction)
    )
    thread, block = coordinates(fault.thread, config.block), coordinates(fault.block, config.grid)
    return Fault(wording.error, problem, thread, block, fault.values[0] if fault.kind == abi.FaultKind.TRAP else None)


def _text(memory: Memory, address: int) -> str:
    allocation = memory.find(address)
    data = allocation.data[address - allocation.address :].tobytes() if allocation else b""
    return data.partition(b"\0")[0].decode(errors="replace")


def bad_access(fault: Any, context: LaunchContext, farthest: int = 0) -> Wording:
    """`farthest` is the highest bad address of the same instruction, if that is known."""
    site, address = context.kernel.widened.sites[fault.site], fault.values[0]
    size, verb = site.width * site.parts, VERBS[site.access]
    did = f"{verb} {size} byte{'s' if size > 1 else ''}"

    def illegal(kind: Kind, description: str, advice: str) -> Wording:
        return Wording(kind, ILLEGAL_ADDRESS, description, advice)

    if fault.kind == abi.FaultKind.MISALIGNED:
        advice = "A value must lie at a multiple of its size. Check the offset of a pointer that was cast or viewed."
        return Wording(
            Kind.MISALIGNED, "cudaErrorMisalignedAddress", f"{did} at the misaligned address {address:#x}", advice
        )
    if fault.kind == abi.FaultKind.READ_ONLY:
        return illegal(Kind.WRITE_TO_CONSTANT, f"{did} of constant memory", "Only the host can write there.")
    if address == OUTSIDE_A_SURFACE:
        advice = "A surface's x counts bytes, and y and z count texels. Check them, or choose cudaBoundaryModeZero."
        return illegal(Kind.OUT_OF_BOUNDS, f"{verb} a surface outside its array", advice)
    if context.memory.was_freed(address):
        advice = "Free memory only after the last launch that uses it."
        return illegal(Kind.USE_AFTER_FREE, f"{did} of memory that was already freed", advice)
    if overrun := find_overrun(context, address, size):
        element, cause = describe(overrun, context, fault, farthest)
        return illegal(Kind.OUT_OF_BOUNDS, f"{verb} {element}", cause)
    if address < PAGE:
        advice = (
            "Test what malloc returns: the device heap may be full."
            if context.kernel.uses_heap
            else "Allocate it on the device first."
        )
        return illegal(Kind.OUT_OF_BOUNDS, f"{did} through a null pointer", advice)
    if SHARED_WINDOW - (1 << 40) <= address < DEVICE_WINDOW.stop:
        advice = "The index is huge. Look for one that was never set, came from data, or overflowed."
        return illegal(Kind.OUT_OF_BOUNDS, f"{did} at {address:#x}, far outside every array", advice)
    if any(
        each.op is Op.CALL and each.operands[0] in site.instruction.results
        for each in context.kernel.program.instructions()
    ):
        description = (
            "called a virtual function of an object that the host made, so its vtable pointer leads to host memory"
        )
        return illegal(
            Kind.HOST_POINTER_ON_DEVICE,
            description,
            "Copying does not help. Construct the object in a kernel, with new.",
        )
    advice = "If that is a host pointer, copy the data to the device and pass the device's. Otherwise check the index."
    return illegal(Kind.HOST_POINTER_ON_DEVICE, f"{did} at {address:#x}, which is not device memory", advice)
