"""Tells an executable of ours by its last line. This imports little, since it is asked before a worker starts."""

import os
import re
from contextlib import suppress

FOOTER = re.compile(rb" (\d{12}) GPUTUI-EXECUTABLE\n")
FOOTER_BYTES = 32


def footer_of(payload_bytes: int) -> bytes:
    return b" %012d GPUTUI-EXECUTABLE\n" % payload_bytes


def payload_size(path: str) -> int | None:
    if os.path.isfile(path):  # Reading a pipe would empty it.
        with suppress(OSError), open(path, "rb") as file:
            file.seek(-FOOTER_BYTES, os.SEEK_END)
            if footer := FOOTER.fullmatch(file.read()):
                return int(footer[1])
    return None


def is_executable(path: str) -> bool:
    return payload_size(path) is not None
