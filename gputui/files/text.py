"""Keeps what users wrote from being read as commands to the terminal."""

import re

ESCAPE_SEQUENCE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\))")
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Drops escape sequences and marks other control characters. Tabs and line feeds stay."""
    return CONTROL.sub("\N{REPLACEMENT CHARACTER}", ESCAPE_SEQUENCE.sub("", text))


def one_line(text: str) -> str:
    """For a name in a table or a status line, where a line feed would forge a row."""
    return text if text.isprintable() else " ".join(printable(text).split())
