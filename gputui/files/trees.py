"""Lists and makes whole folders."""

import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from gputui.files.atomic import cannot_write
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

File = tuple[str, bytes]
"""A path inside a folder, with forward slashes, and the contents."""


def files_in(folder: Path) -> Iterator[Path]:
    """At any depth, without caches and hidden files."""
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.is_file() and not any(part.startswith(".") or part == "__pycache__" for part in parts):
            yield path


def create_folder(folder: Path, files: Iterable[File]) -> int:
    """Fills a new or empty folder, and on failure takes away only what it made. Returns the number of files."""
    made: list[Path] = []
    try:
        if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
            raise already_there(folder)
        for name, data in files:
            made.append(folder / name)
            made[-1].parent.mkdir(parents=True, exist_ok=True)
            made[-1].write_bytes(data)
    except OSError as error:
        for top in {folder / path.relative_to(folder).parts[0] for path in made}:
            if os.path.isdir(top):
                shutil.rmtree(top, ignore_errors=True)
            elif os.path.lexists(top):
                top.unlink()
        raise cannot_write(folder, error.strerror) from None
    return len(made)


def already_there(path: Path) -> Refusal:
    message = f"{path} already exists, and nothing is ever overwritten."
    return Refusal(Problem(Kind.CANNOT_WRITE, message, "Choose a new name, or move that one away."))
