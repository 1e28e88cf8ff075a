"""Finds the user's own line in a Python stack."""

import os
import re
import sysconfig
from collections.abc import Iterable

from gputui.problem import Place

DUMPED_FRAME = re.compile(r'File "(.+)", line (\d+)')
DUMPED_CHARACTER = re.compile(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U000[0-9a-f]{5})")


def users_line(stack: Iterable[Place], program: str) -> Place | None:
    """The innermost frame that is neither ours nor a library's."""
    ours = os.path.dirname(os.path.dirname(__file__))
    libraries = (ours, *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))
    foreign = ("<", *(os.path.normcase(folder + os.sep) for folder in libraries))
    for place in stack:
        file = os.path.normcase(place.file)
        is_program = os.path.abspath(place.file) == os.path.abspath(program)
        if is_program or not (file.startswith(foreign) or "site-packages" in file):
            return place
    return None


def dumped_line(tracebacks: str, program: str) -> Place | None:
    """The user's line in what `faulthandler` wrote."""
    frames = (Place(_unescaped(file), int(line)) for file, line in DUMPED_FRAME.findall(tracebacks))
    return users_line(frames, program)


def _unescaped(file: str) -> str:
    """`faulthandler` escapes all that is not ASCII, but not the backslashes of a Windows path such as `C:\\u1234`."""
    return file if os.path.exists(file) else DUMPED_CHARACTER.sub(lambda match: chr(int(match[0][2:], 16)), file)
