"""Stdout and stderr, whatever is behind them: a closed pipe, a full disk, an old code page or nothing.

Writing never raises, so a command still finishes its work and saves its files. `failure` tells of it afterwards.
"""

import errno
import os
import sys
from collections.abc import Iterable
from contextlib import suppress

READER_HAS_GONE = (errno.EPIPE, errno.EINVAL)
"""Windows gives the second."""
PLAIN_SIGNS = str.maketrans("✔✖○◐·☆✪★", "+xo~.bsg")


class OutputStream:
    def __init__(self, name: str) -> None:
        self.name = name
        self.failure = ""

    def write(self, text: str) -> None:
        file = getattr(sys, self.name)
        try:
            file.write(_encodable(text, file.encoding or "utf-8"))
            file.flush()
        except OSError as error:
            if error.errno not in READER_HAS_GONE:
                self.failure = f"{self.name} cannot be written: {error.strerror}."
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), file.fileno())  # Or Python's own flush at exit would fail again.


STDOUT, STDERR = OutputStream("stdout"), OutputStream("stderr")


def prepare() -> None:
    """Fills the place of a stream that was closed, which the next pipe or file would otherwise take."""
    STDOUT.failure = STDERR.failure = ""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, file := open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115 (open until the end)
            os.set_inheritable(file.fileno(), True)


def failure() -> str:
    """Why some output was lost, unless its reader had had enough."""
    return STDOUT.failure or STDERR.failure


def print_lines(lines: Iterable[str]) -> None:
    STDOUT.write("".join(f"{line}\n" for line in lines))


def _encodable(text: str, encoding: str) -> str:
    try:
        text.encode(encoding)
    except UnicodeEncodeError:  # Each sign would become the same question mark.
        return text.translate(PLAIN_SIGNS).encode(encoding, "replace").decode(encoding)
    return text
