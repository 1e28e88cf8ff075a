"""Finds and runs `zig`, the one executable that holds clang, the linkers and every platform's C and C++ headers."""

import os
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import Thread
from typing import NamedTuple

from gputui.languages.cuda_c.toolchain import cache as store
from gputui.problem import Problem, Refusal

Command = Sequence[str | Path]
SYSTEMS = {"linux": "linux-gnu.2.27", "darwin": "macos.12.0", "win32": "windows-gnu"}
"""Naming a version makes zig use its own headers, whatever is or is not installed here."""
TICK_SECONDS = 0.5


class Outcome(NamedTuple):
    failed: bool
    text: str


@cache
def executable() -> Path:
    package = find_spec("ziglang")
    if package is None or package.origin is None:
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        message = "CUDA C needs a compiler, which comes with gputui's cuda-c extra, and that is not installed."
        raise Refusal(Problem("missing-extra", message, f'Install it: {python} -m pip install "gputui[cuda-c]"'))
    return Path(package.origin).with_name("zig.exe" if sys.platform == "win32" else "zig")


def identity() -> tuple[str, int]:
    """Changes when another release is installed, and costs no process."""
    return str(executable()), executable().stat().st_size


def native_target() -> str:
    """That of this Python, which will load the library. Under emulation it is not the machine's."""
    arm = "ARM64" in sys.version if sys.platform == "win32" else platform.machine() in ("arm64", "aarch64")
    return f"{'aarch64' if arm else 'x86_64'}-{SYSTEMS.get(sys.platform, SYSTEMS['linux'])}"


def libraries_folder() -> Path:
    """Where zig keeps the system libraries that it builds on first use. It guards that against interruption itself."""
    return store.root() / "zig"


def run(*commands: Command, scratch: Path, tick: Callable[[], None] = lambda: None, **variables: str) -> list[Outcome]:
    """Runs them side by side. None outlives this call, and none reads the program's stdin."""
    caches = {"ZIG_GLOBAL_CACHE_DIR": str(libraries_folder()), "ZIG_LOCAL_CACHE_DIR": str(scratch / "zig")}
    environment = {name: value for name, value in os.environ.items() if not _steers_compilers(name)}
    with ExitStack() as stack:
        started = []
        for command in commands:
            log = stack.enter_context(tempfile.TemporaryFile(dir=scratch))
            process = subprocess.Popen(
                [executable(), *command],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=environment | caches | variables,
            )
            stack.callback(process.kill)
            started.append((process, log))
        for process, log in started:
            (waiter := Thread(target=process.wait, daemon=True)).start()  # `wait(timeout)` polls, and wakes late.
            while waiter.is_alive():
                waiter.join(TICK_SECONDS)
                tick()
            log.seek(0)
        return [Outcome(bool(process.returncode), log.read().decode(errors="replace")) for process, log in started]


def run_ours(*commands: Command, scratch: Path, **variables: str) -> list[Outcome]:
    """For steps in which the user's code has no part."""
    outcomes = run(*commands, scratch=scratch, tick=lambda: None, **variables)
    if failures := [text for failed, text in outcomes if failed]:
        raise Refusal(broken(failures[0]))
    return outcomes


def broken(text: str) -> Problem:
    last_words = "\n".join(text.strip().splitlines()[:8])[:1500] or "It gave no reason; memory may have run out."
    advice = f"Check that the disk has room. If this happens again, delete {store.root()} or reinstall gputui."
    return Problem("toolchain", f"The compiler could not do its work:\n{last_words}", advice)


def system_flags(target: str) -> list[str]:
    """What `zig c++` would tell clang about the platform. It cannot compile CUDA itself, so we ask and pass them on."""
    key = store.key_of("flags", identity(), target)
    if not (entry := store.find(key)):
        with store.draft() as folder, store.draft() as scratch:
            (scratch / "empty.cpp").touch()
            command: Command = ["c++", "-target", target, "-O2", "-c", scratch / "empty.cpp", "-o", scratch / "empty.o"]
            [outcome] = run_ours(command, scratch=scratch, ZIG_VERBOSE_CC="1")
            (folder / "command").write_text(outcome.text, encoding="utf-8")
            entry = store.keep(folder, key)
    line = (entry / "command").read_text(encoding="utf-8")
    library = str(executable().with_name("lib"))
    # The words come unquoted, so the one part that may hold spaces is left out of the match.
    folders = re.findall(r" -isystem .*?ziglang[\\/]lib([\\/]\S+)", line)
    flags = ["-target", re.findall(r" -target (\S+)", line)[0], *re.findall(r" (-D_\S+|-mmacos-version-min\S+)", line)]
    return flags + [word for folder in folders for word in ("-isystem", library + folder)]


def _steers_compilers(variable: str) -> bool:
    """A toolkit's own headers, found through CPATH, would clash with ours."""
    return variable.startswith("ZIG_") or variable.endswith("_INCLUDE_PATH") or variable in ("CPATH", "LIBRARY_PATH")
