"""The ways in which a run is cut short: the exit status of each, and what the user is told."""

import os
import re
import signal
import sysconfig
from collections.abc import Iterable

from gputui.problem import Place, Problem
from gputui.worker.messages import Job, StopReason

TIMED_OUT, INTERRUPTED = 124, 130
STOP_STATUS: dict[StopReason, int] = {"timeout": TIMED_OUT, "interrupt": INTERRUPTED}
WINDOWS_FAULTS = 0xC000_0000
"""Exit codes from here up are exceptions that nothing handled."""

DUMPED_FRAME = re.compile(r'File "(.+)", line (\d+)')
DUMPED_CHARACTER = re.compile(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U000[0-9a-f]{5})")


def users_line(stack: Iterable[Place], program: str) -> Place | None:
    """The innermost frame that is neither ours nor a library's."""
    ours = os.path.dirname(os.path.dirname(__file__))
    libraries = (ours, *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))
    foreign = ("<", *(folder + os.sep for folder in libraries))
    for place in stack:
        is_program = os.path.abspath(place.file) == os.path.abspath(program)
        if is_program or not (place.file.startswith(foreign) or "site-packages" in place.file):
            return place
    return None


def dumped_line(tracebacks: str, program: str) -> Place | None:
    """The user's line in what `faulthandler` wrote."""
    frames = (Place(_unescaped(file), int(line)) for file, line in DUMPED_FRAME.findall(tracebacks))
    return users_line(frames, program)


def stop_problem(reason: StopReason, job: Job, place: Place | None) -> Problem:
    places, where = ((place,), " while it was executing this line") if place else ((), "")
    if reason == "interrupt":
        return Problem("interrupted", f"The program was interrupted{where}.", "", places, "note")
    advice = "Look for a loop that never ends. If the work is just large, raise --timeout"
    advice += "." if job.on_gpu else " or try prof --sample."
    return Problem("timeout", f"The program timed out after {job.timeout:g} s{where}.", advice, places)


def crash_problem(code: int, place: Place | None) -> Problem | None:
    """`code` is the process's return code. None if the program chose that itself."""
    if 0 <= code < WINDOWS_FAULTS:
        return None
    cause = f"exception {code:#x}" if code > 0 else signal.strsignal(-code) or f"signal {-code}"
    advice = "Check the native code and the pointers that it uses."
    if cause.startswith("Killed"):
        advice = "The system does this when memory runs out: try a smaller size."
    return Problem("crash", f"The program crashed: {cause}.", advice, (place,) if place else ())


def exit_status(code: int) -> int:
    """As a shell reports it."""
    return 128 - code if code < 0 else code


def _unescaped(file: str) -> str:
    return DUMPED_CHARACTER.sub(lambda match: chr(int(match[0][2:], 16)), file)
