"""Links host code into a library that the worker can load."""

import os
import re
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from time import monotonic

from gputui.languages.cuda_c.toolchain import cache, commands, zig
from gputui.runtime.settings import Progress

SHIM = commands.FRONT_END / "shim"
SMALL_RUNTIME = Path(__file__).with_name("small_runtime.cpp")
UNDEFINED = re.compile(r"undefined symbol: (?:__declspec\(dllimport\) )?(.+?)\s*$", re.MULTILINE)
FROM_LIBCXX = re.compile(r"\bstd::|__cxa_|__cxxabi|__dynamic_cast|_Unwind_|^typeinfo |^operator (new|delete)|^_?_Z")
QUIET_SECONDS = 2.0
C_LIBRARY = ("Setting up the C library (once)", 540 if sys.platform == "win32" else 26)
CPLUSPLUS_LIBRARY = ("Building the C++ library (once)", 85)
"""What the user is told, and about how many parts zig compiles for it."""


def our_objects(target: str, fingerprint: str) -> tuple[list[Path], Path]:
    """The shim and the small runtime, compiled once."""
    sources = [*sorted(SHIM.glob("*.c")), SMALL_RUNTIME]
    key = cache.key_of("shim", fingerprint, target)
    if not (entry := cache.find(key)):
        with cache.draft() as folder:
            flags = {".c": commands.ours("c", target), ".cpp": commands.ours("c++", target)}
            steps = ([*flags[file.suffix], str(file), "-o", str(folder / f"{file.name}.o")] for file in sources)
            zig.run_ours(*steps, scratch=folder)
            entry = cache.keep(folder, key)
    *shim, small_runtime = (entry / f"{file.name}.o" for file in sources)
    return shim, small_runtime


def link(
    objects: list[Path],
    small_runtime: Path,
    library: Path,
    target: str,
    show: Callable[[Progress], None],
    shared: bool = True,
) -> zig.CommandResult:
    outcome = _link_once(objects, small_runtime, library, target, show, shared)
    if outcome.failed and _has_damaged_libraries(outcome.text):
        shutil.rmtree(zig.libraries_folder(), ignore_errors=True)
        outcome = _link_once(objects, small_runtime, library, target, show, shared)
    return outcome


def _has_damaged_libraries(log: str) -> bool:
    """zig trusts what it has built once, though a power cut or a disk cleaner may have emptied it since."""
    built = zig.libraries_folder() / "o"
    files = [file for file in built.glob("*/*") if file.is_file()]
    is_blamed = str(built) in log and not re.search("undefined symbol|duplicate symbol", log)
    return is_blamed or any(
        not file.stat().st_size
        for file in files
        if file.suffix in (".a", ".o", ".lib", ".obj") or ".so" in file.suffixes
    )


def _link_once(
    objects: list[Path], small_runtime: Path, library: Path, target: str, show: Callable[[Progress], None], shared: bool
) -> zig.CommandResult:
    """Tries without libc++ first."""
    flags = ["-target", target, "-O2", *["-shared"] * shared, "-o", str(library), *map(str, objects)]
    if (
        shared and "linux" in target
    ):  # The program's own `clock` or `random` must win over those that Python has loaded.
        flags += ["-Wl,-Bsymbolic", "-Wl,-z,defs"]
    with cache.draft() as scratch:
        outcome = _with_progress(["cc", *flags, small_runtime], scratch, *C_LIBRARY, show)
        if outcome.failed and any(map(FROM_LIBCXX.search, UNDEFINED.findall(outcome.text))):
            outcome = _with_progress(["c++", *flags], scratch, *CPLUSPLUS_LIBRARY, show)
    return outcome


def _with_progress(
    command: zig.Command, scratch: Path, what: str, parts: int, show: Callable[[Progress], None]
) -> zig.CommandResult:
    start, before, shown = monotonic(), _parts_built(), False

    def tick(running: list[int]) -> None:
        nonlocal shown
        if (seconds := monotonic() - start) > QUIET_SECONDS and (built := _parts_built() - before) > 0:
            shown = True
            show(Progress(what, min(built, parts - 1), parts, seconds, None, launch=False))

    [outcome] = zig.run(command, scratch=scratch, tick=tick)
    if shown:
        show(Progress(what, parts, parts, monotonic() - start, None, launch=False))
    return outcome


def _parts_built() -> int:
    folder = zig.libraries_folder() / "o"
    return len(os.listdir(folder)) if folder.is_dir() else 0
