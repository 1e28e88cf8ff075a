"""What the user is told of an exception that gputui did not expect."""

import sys
import traceback
from pathlib import Path

from gputui.kinds import Kind
from gputui.problem import Problem

PACKAGE = Path(__file__).parent
LONGEST_CAUSE = 300


def bug_problem(error: BaseException) -> Problem:
    """Names our innermost line. Python's development mode, `PYTHONDEVMODE=1`, adds the traceback."""
    cause = f"{type(error).__name__}: {error}".removesuffix(": ")[:LONGEST_CAUSE]
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if (file := Path(frame.filename)).is_relative_to(PACKAGE):
            cause += f" ({file.relative_to(PACKAGE.parent).as_posix()}:{frame.lineno})"
            break
    if sys.flags.dev_mode:
        cause = "".join(traceback.format_exception(error)).rstrip()
    advice = "Please report it, with your command and file. PYTHONDEVMODE=1 shows the traceback."
    return Problem(Kind.INTERNAL_ERROR, f"This is a bug in gputui, and not in your program.\n{cause}", advice)
