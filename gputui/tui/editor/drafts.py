"""Keeps unsaved text in the user's state folder, so that it outlives a kill or a dropped connection."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from gputui import folders
from gputui.files.atomic import write_atomically
from gputui.files.source import Source
from gputui.problem import Refusal

FORMAT = 1


class Draft(msgspec.Struct, frozen=True):
    format: int
    source: Source
    """Its path is absolute."""
    base: str
    """The digest of the text that the edits started from."""
    pid: int
    started: float
    """When that process began, since process ids are reused."""


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


class Drafts:
    """Each editor writes a file of its own, and takes over only those whose writer has died."""

    def __init__(self) -> None:
        self._folder = folders.state() / "unsaved"
        self._own = self._folder / f"{os.urandom(8).hex()}.json"

    def keep(self, source: Source, base: str) -> str | None:
        """Returns the cause if it could not."""
        source = msgspec.structs.replace(source, path=os.path.realpath(source.path))
        draft = Draft(FORMAT, source, digest(base), os.getpid(), _start_of(os.getpid()) or 0)
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            write_atomically(self._own, [msgspec.json.encode(draft)])
        except OSError as error:
            return f"{self._folder} cannot be written: {error.strerror}."
        except (Refusal, UnicodeError) as error:
            return str(error)
        return None

    def drop(self) -> None:
        with suppress(OSError):
            self._own.unlink()

    def claim(self, path: str) -> Draft | None:
        """Takes over the newest abandoned draft of a file."""
        for file, draft in self._abandoned():
            if draft.source.path == os.path.realpath(path):
                with suppress(FileNotFoundError):  # Another workbench was quicker.
                    with suppress(PermissionError):
                        file.replace(self._own)
                    return draft
        return None

    def abandoned(self) -> list[Source]:
        return [draft.source for _, draft in self._abandoned()]

    def _abandoned(self) -> Iterator[tuple[Path, Draft]]:
        """Newest first. A damaged file, or one from a later release, is left as it is."""
        found = []
        with suppress(OSError):
            for file in self._folder.glob("*.json"):
                with suppress(OSError, ValueError, msgspec.DecodeError):
                    found.append((file.stat().st_mtime_ns, file, msgspec.json.decode(file.read_bytes(), type=Draft)))
        for _, file, draft in sorted(found, reverse=True):
            if draft.format == FORMAT and file != self._own and not _is_held(draft):
                yield file, draft


def _is_held(draft: Draft) -> bool:
    started = _start_of(draft.pid)
    return started is not None and abs(started - draft.started) < 2


def _start_of(pid: int) -> float | None:
    import psutil  # Slow to load, and most starts find no draft.

    try:
        process = psutil.Process(pid)
        return None if process.status() == psutil.STATUS_ZOMBIE else process.create_time()
    except (psutil.Error, ValueError):
        return None
