"""The one way in for a user's file. What is missing, too large or something else altogether is refused by name."""

import difflib
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gputui.files.encoding import Encoding, detect_encoding
from gputui.kinds import Kind
from gputui.problem import Place, Problem, Refusal

SIGNATURES = {
    b"PK\x03\x04": "a zip or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    **dict.fromkeys(
        (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ\x90\0", b"MZx\0"),
        "a binary file of machine code, with no CUDA built by gputui shell in it",
    ),
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text",
    b"SQLite format 3\0": "an SQLite database, such as NVIDIA's profilers write",
}
NOTEBOOK = re.compile(r'\s*\{\s*"(cells|nbformat|metadata)"\s*:')


class FileKind(NamedTuple):
    """What a reader expects, and the words for refusing anything else."""

    name: str
    problem: Kind
    most_bytes: int
    advice: str
    """For a file of another kind."""
    if_too_large: str = "Check that this is the file you meant."
    if_notebook: str = ""
    may_be_notebook: bool = False

    def refusal(self, message: str, advice: str = "", place: Place | None = None) -> Refusal:
        return Refusal(Problem(self.problem, message, advice or self.advice, (place,) if place else ()))


def read_text(path: str | Path, kind: FileKind) -> tuple[str, Encoding]:
    """Line ends are left as they are."""
    data = read_bytes(path, kind)
    for signature, other in SIGNATURES.items():
        if data.startswith(signature):
            raise kind.refusal(f"{path} is {other}, not {kind.name}.")
    encoding = detect_encoding(data)
    text = encoding.decode(data)
    if "\0" in text:
        raise kind.refusal(f"{path} is a binary file, not {kind.name}.")
    if NOTEBOOK.match(text) and not kind.may_be_notebook:
        raise kind.refusal(f"{path} is a notebook, not {kind.name}.", kind.if_notebook)
    return text, encoding


def read_bytes(path: str | Path, kind: FileKind) -> bytes:
    if os.path.isdir(path):
        raise kind.refusal(f"{path} is a folder, not {kind.name}.", "Name a file inside it.")
    try:
        if os.path.getsize(path) <= kind.most_bytes:
            with open(path, "rb") as file:
                if len(data := file.read(kind.most_bytes + 1)) <= kind.most_bytes:  # A pipe has no size.
                    return data
    except (FileNotFoundError, ValueError):  # No file has a name with a NUL in it.
        raise Refusal(Problem(Kind.MISSING_FILE, f"{path}: no such file.", _where_to_look(path))) from None
    except OSError as error:
        message = f"{path} cannot be read: {error.strerror}."
        raise Refusal(Problem(Kind.UNREADABLE_FILE, message, "Check its name and permissions.")) from None
    message = f"{path} is larger than the limit for {kind.name}, {in_words(kind.most_bytes)}."
    raise kind.refusal(message, kind.if_too_large)


def in_any_case(path: Path) -> Path:
    """`Starter.PY` serves for `starter.py` on Windows and macOS, so it must on the grader's Linux too."""
    if not os.path.lexists(path):
        with suppress(OSError, ValueError):
            twins = (each for each in path.parent.iterdir() if each.name.lower() == path.name.lower())
            return min(twins, default=path)
    return path


def in_words(size: int) -> str:
    return next(f"{size >> bits} {unit}" for bits, unit in ((30, "GiB"), (20, "MiB"), (10, "KiB")) if size >> bits)


def _where_to_look(path: str | Path) -> str:
    folder, name = os.path.split(path)
    try:
        near = difflib.get_close_matches(name, os.listdir(folder or "."), n=1, cutoff=0.7)
    except (OSError, ValueError):
        near = []
    return f"Did you mean {os.path.join(folder, near[0])}?" if near else "Check the name, and the folder you are in."
