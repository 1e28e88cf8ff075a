"""Installs gputui into `.venv` beside this file, then starts it or tests it. It needs only Python.

python bootstrap.py [ARGS]        install, then run `gputui ARGS`
python bootstrap.py test [ARGS]   install with the developers' tools, then run `pytest ARGS`

Its syntax is that of Python 3.6, so that a Python which is too old can say so.
"""

import hashlib
import importlib.util
import os
import platform
import signal
import subprocess
import sys
import venv
from pathlib import Path

OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 15)
INTERRUPTED = 130
ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
MADE_FOR = ENVIRONMENT / "made-for"
CONSTRAINTS = ROOT / "constraints.txt"


def obstacle() -> "str | None":  # If you see this line in an error, you have Python 2. Try: python3 bootstrap.py
    """Why this Python cannot install gputui."""
    version = sys.version_info[:2]
    if not OLDEST_PYTHON <= version <= NEWEST_PYTHON:
        return (
            f"gputui needs Python {dotted(OLDEST_PYTHON)} to {dotted(NEWEST_PYTHON)}, and this is {dotted(version)}.\n"
            "Install one of those from python.org, and run this command with it."
        )
    if sys.maxsize < 1 << 32:
        return "gputui needs a 64-bit Python, and this one is 32-bit.\nInstall one from python.org."
    if sys.platform == "darwin" and platform.machine() != "arm64":
        return (
            "gputui does not run on Intel Macs: Numba, which it needs, is no longer built for them.\n"
            "If this Mac has an Apple chip, then this Python is an Intel one. Install another from python.org."
        )
    if not importlib.util.find_spec("ensurepip"):
        return (
            "This Python cannot make a virtual environment, since a part of it is not installed.\n"
            f"On Debian or Ubuntu: sudo apt install python{dotted(version)}-venv"
        )
    return None


def dotted(version: "tuple[int, ...]") -> str:
    return ".".join(map(str, version))


def whereabouts() -> bytes:
    """An environment holds both of these paths, and breaks when either changes."""
    return os.fsencode(f"{ROOT}\n{os.path.realpath(PYTHON)}")


def is_stale() -> bool:
    """Only ever true of an environment that this script made, since it will be deleted."""
    return MADE_FOR.exists() and not (PYTHON.exists() and MADE_FOR.read_bytes() == whereabouts())


def install(extras: str) -> None:
    """Does nothing if this very `pyproject.toml` has been installed with these extras and versions."""
    is_pinned = "dev" in extras and sys.version_info[:2] == OLDEST_PYTHON and CONSTRAINTS.exists()
    recipe = (ROOT / "pyproject.toml").read_bytes() + extras.encode() + (CONSTRAINTS.read_bytes() if is_pinned else b"")
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(recipe).hexdigest()[:16]}"
    stale = is_stale()
    if stamp.exists() and not stale:
        return
    if stale or not MADE_FOR.exists():
        reason = obstacle()
        if reason:
            sys.exit(reason)
        if stale:
            print("This folder has moved, or its Python has changed, so gputui is installed afresh.", file=sys.stderr)
        venv.create(ENVIRONMENT, clear=stale, with_pip=True, symlinks=os.name != "nt")
        MADE_FOR.write_bytes(whereabouts())
    print(f"Installing gputui into {ENVIRONMENT}. This happens once.", file=sys.stderr)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    wheels_only = ["--only-binary", "llvmlite,numba"]  # Building them needs LLVM, and fails slowly and obscurely.
    pins = ["--constraint", CONSTRAINTS.name] if is_pinned else []
    if subprocess.call([*pip, *wheels_only, *pins, "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed, as pip says above. It needs the network. Run this command to try again.")
    stamp.touch()


def main(words: "list[str]") -> int:
    testing = words[:1] == ["test"]
    try:
        install("[cuda-c,notebook,dev]" if testing else "[cuda-c,notebook]")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The installation failed: {error}\nCorrect that, then run this command again.")
    except KeyboardInterrupt:
        return INTERRUPTED
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+c is for the command.
    if testing:
        return subprocess.call([str(PYTHON), "-m", "pytest", "--numprocesses", "auto", *words[1:]], cwd=ROOT)
    return subprocess.call([str(PYTHON), "-P", "-m", "gputui", *words])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
