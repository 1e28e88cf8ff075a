"""What the workbench remembers from one start to the next. Losing it does no harm, so trouble passes in silence."""

import json
from contextlib import suppress
from pathlib import Path

from gputui import folders, limits
from gputui.files.atomic import write_atomically
from gputui.problem import Refusal

FORMAT = 1


def remembered_theme() -> str | None:
    theme = (_read() or {}).get("theme")
    return theme if isinstance(theme, str) else None


def remember_theme(theme: str) -> None:
    if (settings := _read()) is not None and settings.get("theme") != theme:
        with suppress(OSError, Refusal):
            _path().parent.mkdir(0o700, parents=True, exist_ok=True)
            write_atomically(_path(), [json.dumps(settings | {"theme": theme}).encode(), b"\n"])


def _read() -> dict[str, object] | None:
    """None for a file that is damaged or from a later release, which must be left as it is."""
    try:
        with _path().open("rb") as file:
            settings = json.loads(file.read(limits.SOURCE_BYTES))
    except FileNotFoundError:
        return {"format": FORMAT}
    except (OSError, ValueError, RecursionError):
        return None
    return settings if isinstance(settings, dict) and settings.get("format") == FORMAT else None


def _path() -> Path:
    return folders.state() / "settings.json"
