"""A program that a notebook's `!` line starts is profiled or checked if the notebook is, and reports to it.

The two share a folder, which an environment variable names.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import time_ns

import msgspec
from msgspec.structs import replace

from gputui.files.atomic import write_atomically
from gputui.profile.document import encode_profile
from gputui.profile.profile import Profile
from gputui.profile.saved import read_profile
from gputui.runtime.settings import Settings

VARIABLE, WISHES = "GPUTUI_NOTEBOOK", "settings"
INHERITED = ("record", "check", "sync", "sample", "debug_build", "max_registers")


@contextmanager
def gathering(settings: Settings) -> Iterator[list[Profile]]:
    """The profiles are there at the end."""
    profiles: list[Profile] = []
    with TemporaryDirectory() as folder:
        Path(folder, WISHES).write_bytes(msgspec.json.encode({name: getattr(settings, name) for name in INHERITED}))
        os.environ[VARIABLE] = folder
        try:
            yield profiles
        finally:
            del os.environ[VARIABLE]
        profiles += (read_profile(str(path)) for path in sorted(Path(folder).glob("*.json")))


def inherited(settings: Settings) -> Settings | None:
    """None unless a notebook waits for this program's profile."""
    if not (os.environ.get(VARIABLE) and (wishes := Path(os.environ[VARIABLE], WISHES)).is_file()):
        return None
    return replace(settings, **msgspec.json.decode(wishes.read_bytes()))


def hand_up(profile: Profile) -> bool:
    """False if the notebook has stopped waiting."""
    if is_awaited := (folder := Path(os.environ[VARIABLE])).is_dir():
        write_atomically(folder / f"{time_ns()}-{os.getpid()}.json", encode_profile(profile), durable=False)
    return is_awaited
