"""Writes a file whole or not at all."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from gputui.kinds import Kind
from gputui.problem import Problem, Refusal


def write_atomically(path: Path, chunks: Iterable[bytes], durable: bool = True) -> None:
    """Keeps the file's permissions and follows links. On failure the old contents stay.

    What is not `durable` may be lost in a power cut.
    """
    try:
        if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
            with path.open("wb") as stream:
                stream.writelines(chunks)
        else:
            _replace(Path(os.path.realpath(path)), chunks, durable)
    except OSError as error:
        raise cannot_write(path, error.strerror or str(error)) from None


def check_writable(path: Path) -> None:
    """Refuses early, so that a long run does not end with nowhere to put its result."""
    if os.path.isdir(path):
        raise cannot_write(path, "it is a folder")
    if not os.path.isdir(path.parent):
        raise cannot_write(path, f"there is no folder {path.parent}")
    if not os.access(path if os.path.exists(path) else path.parent, os.W_OK):
        raise cannot_write(path, "it is read-only")


def _replace(path: Path, chunks: Iterable[bytes], durable: bool) -> None:
    check_writable(path)
    draft = path.with_name(f".gputui-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            stream.writelines(chunks)
            stream.flush()
            if durable:
                os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def cannot_write(path: Path, cause: str | None) -> Refusal:
    advice = "Correct that, or choose another place."
    return Refusal(Problem(Kind.CANNOT_WRITE, f"{path} cannot be written: {cause}.", advice))
