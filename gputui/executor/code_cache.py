"""Keeps what LLVM has made, by all that went into it, so that the next run need not make it again."""

import hashlib
import os
import random
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import llvmlite

from gputui import folders
from gputui.files.atomic import write_atomically
from gputui.problem import Refusal

MOST_BYTES = 256 << 20
WRITES_BETWEEN_EVICTIONS = 200
DIGEST_BYTES = 32


def find(*ingredients: object) -> bytes | None:
    """A damaged file counts as none."""
    with suppress(OSError):
        saved = (path := _path(ingredients)).read_bytes()
        if saved[:DIGEST_BYTES] == hashlib.sha256(saved[DIGEST_BYTES:]).digest():
            os.utime(path)
            return saved[DIGEST_BYTES:]
    return None


def cached(make: Callable[[], bytes], *ingredients: object) -> bytes:
    if (made := find(*ingredients)) is None:
        made = make()
        with suppress(Refusal, OSError):
            (path := _path(ingredients)).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, [hashlib.sha256(made).digest(), made], durable=False)
            if not random.SystemRandom().randrange(WRITES_BETWEEN_EVICTIONS):
                evict()
    return made


def evict(most_bytes: int = MOST_BYTES) -> None:
    """Drops what has gone unused for longest."""
    files = [(each.stat(), each) for each in (folders.cache() / "kernels").iterdir()]
    for status, file in sorted(files, key=lambda each: -each[0].st_mtime):
        if (most_bytes := most_bytes - status.st_size) < 0:
            file.unlink()


def _path(ingredients: tuple[object, ...]) -> Path:
    return (
        folders.cache()
        / "kernels"
        / hashlib.sha256(ascii((llvmlite.__version__, ingredients)).encode()).hexdigest()[:32]
    )
