"""Keeps what has been built, each thing in a folder named after all that went into it.

A folder is filled under a draft name and then renamed, so builds that are interrupted or run side by side never leave
half of one.
"""

import hashlib
import os
import shutil
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gputui import folders

MOST_BYTES, MOST_ENTRIES = 1 << 30, 3000
IN_USE_SECONDS = 60
"""An entry this fresh may be about to be loaded by another run, so it is never evicted."""
ABANDONED_SECONDS = 3600
RENAME_TRIES, RENAME_PAUSE_SECONDS = 10, 0.1
"""On Windows, a virus scanner may hold a new library open for a moment."""
EVICTION_SECONDS = 600
"""Looking through the whole cache takes longer than a small build, so it is done only this often."""
DRAFT, CHECKSUM = "draft-", "checksum"


def key_of(*ingredients: object) -> str:
    return hashlib.sha256(ascii(ingredients).encode()).hexdigest()[:32]


def find(key: str) -> Path | None:
    """An entry that a power cut or a disk cleaner has damaged is dropped, and so built again."""
    entry = _entries() / key
    with suppress(OSError):
        os.utime(entry)
        if (entry / CHECKSUM).read_bytes() == _checksum(entry):
            return entry
    if entry.exists():
        discard(entry)
    return None


def _checksum(folder: Path) -> bytes:
    files = sorted(file for file in folder.iterdir() if file.is_file() and file.name != CHECKSUM)
    return repr([(file.name, zlib.crc32(file.read_bytes())) for file in files]).encode()


@contextmanager
def draft() -> Iterator[Path]:
    """An empty folder, which is removed at the end unless it has been kept."""
    folder = tempfile.mkdtemp(prefix=DRAFT, dir=_entries())
    try:
        yield Path(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def keep(folder: Path, key: str) -> Path:
    entry = _entries() / key
    (folder / CHECKSUM).write_bytes(_checksum(folder))
    for tries_left in reversed(range(RENAME_TRIES)):
        try:
            folder.rename(entry)
            break
        except OSError as error:
            if entry.is_dir():  # Another run has just made the same thing.
                break
            if not (tries_left and isinstance(error, PermissionError)):
                raise
            time.sleep(RENAME_PAUSE_SECONDS)
    with suppress(OSError):  # Another run may be evicting too.
        _evict()
    return entry


def discard(entry: Path) -> None:
    with suppress(OSError), draft() as bin_:
        entry.rename(bin_ / entry.name)


def _entries() -> Path:
    folder = folders.cache() / "builds"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _evict() -> None:
    """Drops what has gone unused for longest."""
    now, total, stamp = time.time(), 0, folders.cache() / "evicted"
    if stamp.exists() and 0 <= now - stamp.stat().st_mtime < EVICTION_SECONDS:
        return
    stamp.touch()
    ages = sorted((now - entry.stat().st_mtime, entry) for entry in _entries().iterdir())
    for count, (age, entry) in enumerate(ages, 1):
        if entry.name.startswith(DRAFT):
            if age > ABANDONED_SECONDS:
                shutil.rmtree(entry, ignore_errors=True)
            continue
        total += sum(file.stat().st_size for file in entry.iterdir())
        if (total > MOST_BYTES or count > MOST_ENTRIES) and age > IN_USE_SECONDS:
            discard(entry)
