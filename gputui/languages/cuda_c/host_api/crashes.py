"""Puts a crash of the host code into words."""

from gputui.executor.memory import DEVICE_WINDOW, PAGE, SPACING
from gputui.kinds import Kind
from gputui.languages.cuda_c.shim.native import CrashKind
from gputui.problem import Place, Problem
from gputui.runtime.runtime import Runtime
from gputui.status import killed_by

SIGILL, SIGABRT, SIGFPE, SIGSEGV = 4, 6, 8, 11

PLAIN = {
    CrashKind.STACK_OVERFLOW: (
        SIGSEGV,
        "The host code overflowed its stack.",
        "Look for a recursion that never ends, and allocate large arrays with malloc or new.",
    ),
    CrashKind.BAD_ARITHMETIC: (SIGFPE, "The host code divided an integer by zero.", "Check the divisor."),
    CrashKind.BAD_INSTRUCTION: (
        SIGILL,
        "The host code reached a point that it must never reach.",
        "Look for a function that ends without returning its value, or a pointer that was never set.",
    ),
    CrashKind.ABORTED: (
        SIGABRT,
        "The program aborted.",
        "A failed assert, an exception that nothing catches and a bad free all do this: see its last line of output.",
    ),
}


def explain(kind: CrashKind, address: int, place: Place | None, runtime: Runtime) -> tuple[int, Problem]:
    """The exit status, and what to tell the user."""
    places = (place,) if place else ()
    if kind in PLAIN:
        signal, message, advice = PLAIN[kind]
        return killed_by(signal), Problem(Kind.CRASH, message, advice, places)
    return killed_by(SIGSEGV), _bad_address(address, places, runtime)


def _bad_address(address: int, places: tuple[Place, ...], runtime: Runtime) -> Problem:
    memory, start = runtime.memory, "Segmentation fault: the host code used"
    if address in range(DEVICE_WINDOW.start - PAGE, DEVICE_WINDOW.stop):  # `free` looks just before its pointer.
        allocation = memory.nearest(address, within=SPACING // 2)
        origin = (allocation.place,) if allocation and allocation.place else ()
        message = f"{start} a device pointer{f', allocated on line {origin[0].line}' if origin else ''}."
        advice = (
            "Only kernels and CUDA calls can use device memory. Copy the data back with cudaMemcpy, "
            "or allocate it with cudaMallocManaged; free it with cudaFree."
        )
        return Problem(Kind.DEVICE_POINTER_ON_HOST, message, advice, places + origin)
    if memory.was_freed(address):
        places += (free,) if (free := runtime.heap.frees.place_of(address)) else ()
        message = f"{start} memory that was freed already."
        return Problem(Kind.USE_AFTER_FREE, message, "Free it after its last use.", places)
    if address < PAGE:
        advice = "Check that the allocation or the fopen behind it succeeded."
        return Problem(Kind.CRASH, f"{start} a null or invalid pointer.", advice, places)
    advice = "Check the index against the array's size, and that the pointer was set."
    return Problem(Kind.CRASH, f"{start} the address {address:#x}, which is not its to use.", advice, places)
