"""Where gputui finds the programs that come with it, and where it keeps things between runs."""

import atexit
import functools
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path, user_state_path

PACKAGE = Path(__file__).parent
_SHIPPED = PACKAGE if (PACKAGE / "lessons").is_dir() else PACKAGE.parent
"""A wheel holds these folders inside the package, and a checkout beside it."""
KERNELS, LESSONS, MANUAL = _SHIPPED / "kernels", _SHIPPED / "lessons", _SHIPPED / "docs"
WORK = "gputui-work"


@functools.cache
def cache() -> Path:
    """For what can be made again. It exists and can be written."""
    named = os.environ.get("GPUTUI_CACHE")
    return _usable(lambda: Path(named).absolute() if named else user_cache_path("gputui", False), spare="cache")


def toolkit() -> Path:
    """The stand-in for CUDA's folder. Each installation's keeps its path, since CMake stores that."""
    return cache() / f"toolkit-{zlib.crc32(os.fsencode(f'{sys.executable} {PACKAGE}')):08x}"


def state() -> Path:
    """For settings and unsaved text. A folder that the user has named is never swapped for another."""
    if named := os.environ.get("GPUTUI_STATE"):
        return Path(named)
    return _usable(lambda: user_state_path("gputui", False), spare="state")


def work() -> Path:
    """For a learner's programs. It may not exist yet."""
    return (_temporary() if work_is_temporary() else Path.home()) / WORK


def work_is_temporary() -> bool:
    """Work that is already in the home folder is never passed over."""
    home = os.path.expanduser("~")
    return not (os.path.isdir(os.path.join(home, WORK)) or os.access(home, os.W_OK | os.X_OK))


def _usable(usual: Callable[[], Path], spare: str) -> Path:
    try:
        folder = usual()
    except RuntimeError:  # This user has no home folder at all.
        folder = Path("~")
    if not (folder.is_absolute() and _made_writable(folder)):
        folder = _temporary() / spare
        _made_writable(folder)
    return folder


@functools.cache
def _temporary() -> Path:
    """The same in every run, unless somebody else has taken its name."""
    if sys.platform == "win32":  # Each user has a temporary folder of their own.
        name = "gputui"
    else:
        name = f"gputui-{os.getuid()}"
    folder = Path(tempfile.gettempdir(), name)
    if _made_writable(folder) and _is_private(folder):
        return folder
    passing = tempfile.mkdtemp(prefix="gputui-")
    atexit.register(shutil.rmtree, passing, ignore_errors=True)
    return Path(passing)


def _made_writable(folder: Path) -> bool:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK | os.X_OK)


def _is_private(folder: Path) -> bool:
    """We load code from it, so nobody else may be able to put any there."""
    status = folder.lstat()
    return sys.platform == "win32" or (status.st_uid == os.getuid() and not status.st_mode & 0o022)


def cccl() -> Path:
    """For NVIDIA's C++ headers, on a platform that has no wheel of them."""
    return cache() / "cccl"
