"""The ways in which a run is cut short: the exit status of each, and what the user is told."""

import signal

from gputui import status
from gputui.kinds import Kind
from gputui.problem import Place, Problem
from gputui.worker.messages import Job, StopReason
from gputui.worker.resource_errors import memory_advice, memory_cap

STOP_STATUS: dict[StopReason, int] = {"timeout": status.TIMED_OUT, "interrupt": status.INTERRUPTED}
SIGILL, SIGABRT, SIGFPE, SIGKILL, SIGSEGV, SIGPIPE = 4, 6, 8, 9, 11, 13
"""As Linux and macOS number them. Windows lacks some."""

WINDOWS_EXCEPTIONS = range(0x8000_0000, 0xF000_0000)
"""Exit codes that tell of an exception that nothing handled. Those above are a program's own, such as -1."""
WINDOWS_ABORT = 3
WINDOWS_CAUSES = {
    0xC000_0005: ("Access violation", SIGSEGV),
    0xC000_001D: ("Illegal instruction", SIGILL),
    0xC000_0094: ("Integer division by zero", SIGFPE),
    0xC000_00FD: ("Stack overflow", SIGSEGV),
    0xC000_0374: ("Heap corruption", SIGABRT),
    0xC000_0409: ("Aborted", SIGABRT),
}


def stop_problem(reason: StopReason, job: Job, place: Place | None, launches: int) -> Problem:
    """`launches` had finished, the last of them lately."""
    places, where = ((place,), " while it was executing this line") if place else ((), "")
    if reason == "interrupt":
        return Problem(Kind.INTERRUPTED, f"The program was interrupted{where}.", "", places, "note")
    advice = "Look for a loop that never ends. If the work is just large, raise --timeout"
    if launches > 1:
        advice = f"It had finished {launches:,} launches and was still going. Make fewer, or raise --timeout"
    advice += "." if job.on_gpu else " or try prof --sample."
    return Problem(Kind.TIMEOUT, f"The program timed out after {job.timeout:g} s{where}.", advice, places)


def crash_problem(code: int, place: Place | None) -> Problem | None:
    """`code` is the process's return code. None if the program chose that itself, or its reader had had enough."""
    cause, number = _cause_of(code)
    places = (place,) if place else ()
    if number in (0, SIGPIPE):
        return None
    if number == SIGKILL:
        message = "The program was killed from outside. The system does that when memory runs out."
        return Problem(Kind.OUT_OF_MEMORY, message, memory_advice(), places)
    advice = "Check the native code and the pointers that it uses."
    if memory_cap():
        advice += f"\nOr memory ran out. {memory_advice()}"
    return Problem(Kind.CRASH, f"The program crashed: {cause}.", advice, places)


def true_code(code: int, tracebacks: str) -> int:
    """On Windows, `abort` ends a process with a status that a program might choose too."""
    return -SIGABRT if code == WINDOWS_ABORT and "Fatal Python error" in tracebacks else code


def false_start(code: int) -> Problem:
    """For a worker that ended before the program began, and gave no reason."""
    message = f"The process that runs programs ended as it started: {_cause_of(code)[0]}."
    return Problem(Kind.CANNOT_START, message, memory_advice() if memory_cap() else "Try again, or reinstall gputui.")


def exit_status(code: int) -> int:
    """As a POSIX shell reports it, on every platform."""
    if number := _cause_of(code)[1]:
        return status.killed_by(number)
    return code - (1 << 32) if code >= WINDOWS_EXCEPTIONS.stop else code


def _cause_of(code: int) -> tuple[str, int]:
    """In words, and as a signal. That is 0 if the process ended by itself."""
    if code < 0:
        return signal.strsignal(-code) or f"signal {-code}", -code
    if code in WINDOWS_EXCEPTIONS:
        return WINDOWS_CAUSES.get(code, (f"exception {code:#x}", SIGABRT))
    return f"status {code}", 0
