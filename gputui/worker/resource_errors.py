"""Tells a lack of memory or of disk space from a bug of ours. It imports little, since imports may be what failed."""

import errno
import mmap
import sys

from gputui.bugs import bug_problem
from gputui.kinds import Kind
from gputui.limits import MIB
from gputui.problem import Problem

ELBOW_ROOM_BYTES = 300 * MIB
"""More than any one library or thread's stack of ours takes."""


def failure_problem(error: Exception) -> Problem:
    """For an exception in our own code. A lack of memory comes in many guises: a thread, an import, a library."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        where = f" that holds {error.filename}" if error.filename else ""
        return Problem(Kind.DISK_FULL, f"The disk{where} is full.", "Make room on it, and run this again.")
    if isinstance(error, MemoryError) or not _has_elbow_room():
        return Problem(Kind.OUT_OF_MEMORY, "There is not enough memory to run this program.", memory_advice())
    return bug_problem(error)


def memory_advice() -> str:
    if cap := memory_cap():
        return f"Each process here is limited to {cap // MIB:,} MiB (ulimit -v): raise that, or use smaller arrays."
    return "Use smaller arrays, or close other programs."


def memory_cap() -> int | None:
    """The limit on this process's address space, in bytes."""
    if sys.platform != "win32":
        import resource

        if (cap := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            return cap
    return None


def _has_elbow_room() -> bool:
    try:
        mmap.mmap(-1, ELBOW_ROOM_BYTES).close()
    except (OSError, MemoryError):
        return False
    return True
