"""Finds the user's own line in a Python stack."""

import os
import re
from collections.abc import Iterable

from gputui.ownership import claim, owner_of
from gputui.problem import Place

DUMPED_FRAME = re.compile(r'File "(.+)", line (\d+)')
DUMPED_CHARACTER = re.compile(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U000[0-9a-f]{5})")


def users_line(stack: Iterable[Place]) -> Place | None:
    """The innermost frame that is neither ours nor a library's."""
    return next((place for place in stack if owner_of(place.file) == "user"), None)


def dumped_line(tracebacks: str, program: str) -> Place | None:
    """The user's line in what `faulthandler` wrote."""
    frames = (Place(_unescaped(file), int(line)) for file, line in DUMPED_FRAME.findall(tracebacks))
    claim(program)
    return users_line(frames)


def _unescaped(file: str) -> str:
    """`faulthandler` escapes all that is not ASCII, but not the backslashes of a Windows path such as `C:\\u1234`."""
    return file if os.path.exists(file) else DUMPED_CHARACTER.sub(lambda match: chr(int(match[0][2:], 16)), file)
