"""What the workbench remembers from one start to the next. Losing it does no harm, so trouble passes in silence."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from gputui import folders, limits
from gputui.files.atomic import write_atomically
from gputui.files.reading import FileKind
from gputui.files.stored import read_json
from gputui.kinds import Kind
from gputui.problem import Refusal

FORMAT = 1
SETTINGS = FileKind("a settings file", Kind.BAD_SETTINGS, limits.SOURCE_BYTES, "Delete it to start afresh.")


def remembered_theme() -> str | None:
    with suppress(Refusal):
        return str(_read().get("theme", ""))
    return None


def remember_theme(theme: str) -> None:
    """A file that is damaged, or from a later release, is left as it is."""
    with suppress(OSError, Refusal):
        settings = _read() | {"theme": theme}
        _path().parent.mkdir(0o700, parents=True, exist_ok=True)
        write_atomically(_path(), [msgspec.json.encode(settings), b"\n"])


def _read() -> dict[str, Any]:
    return read_json(_path(), SETTINGS, dict[str, Any], FORMAT) if os.path.exists(_path()) else {"format": FORMAT}


def _path() -> Path:
    return folders.state() / "settings.json"
