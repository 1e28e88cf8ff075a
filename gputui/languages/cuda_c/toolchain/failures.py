"""When the compiler gives no verdict on a program: it went past a limit, or lacked memory or disk space."""

import re
import shutil
from contextlib import suppress

from gputui import folders, limits
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

ROOM_BYTES = 16 * limits.MIB
"""On a disk with less, the compiler may not even have been able to write why it failed."""
NO_ROOM = re.compile(r"no space left|NoSpaceLeft|not enough space|disk ?quota", re.IGNORECASE)
NO_MEMORY = re.compile(r"out ?of ?memory|bad_alloc|cannot allocate memory|SystemResources", re.IGNORECASE)
CRASHED = re.compile(r"Stack dump|frontend command failed|Segmentation fault")
EXPLOSION_ADVICE = "Look for a macro, a template or an #include that expands without end, or a huge initialiser."


def hold_to_limits(compilers: list[int]) -> None:
    """CPU time, since a busy machine must not change which programs build."""
    import psutil  # Loaded late: a build that is found in the cache never needs it.

    for pid in compilers:
        with suppress(psutil.Error):  # It has just ended.
            process = psutil.Process(pid)
            if process.memory_info().rss > limits.COMPILE_BYTES:
                raise _past_the_limit(f"{limits.COMPILE_BYTES // limits.MIB:,} MiB of memory")
            if process.cpu_times().user + process.cpu_times().system > limits.COMPILE_SECONDS:
                raise _past_the_limit(f"{limits.COMPILE_SECONDS} s of CPU time")


def broken(log: str) -> Problem:
    """For a step that failed without naming anything in the program."""
    if NO_ROOM.search(log) or _free_bytes() < ROOM_BYTES:
        message = f"The program cannot be built, because the disk that holds {folders.cache()} is full."
        return Problem(Kind.DISK_FULL, message, "Make room on it, or set GPUTUI_CACHE to a folder on another disk.")
    if NO_MEMORY.search(log):
        advice = f"Close other programs, or raise any limit on memory (ulimit -v). {EXPLOSION_ADVICE}"
        return Problem(Kind.OUT_OF_MEMORY, "The compiler ran out of memory.", advice)
    last_words = "\n".join(log.strip().splitlines()[:8])[:1500]
    if not last_words or CRASHED.search(log):
        advice = "Look for an expression or a template that nests very deeply. Memory may also have run out."
        return Problem(Kind.TOOLCHAIN, "The compiler crashed.", advice)
    advice = f"If this happens again, delete {folders.cache()} or reinstall gputui."
    return Problem(Kind.TOOLCHAIN, f"The compiler could not do its work:\n{last_words}", advice)


def _past_the_limit(limit: str) -> Refusal:
    return Refusal(Problem(Kind.TOO_LARGE, f"Compiling this program went past the limit of {limit}.", EXPLOSION_ADVICE))


def _free_bytes() -> int:
    try:
        return shutil.disk_usage(folders.cache()).free
    except OSError:  # There was no room even for the folder.
        return 0
