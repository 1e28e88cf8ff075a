"""The platforms that host code is built for, under zig's names for them."""

import json
import platform
import re
import sys
from pathlib import Path

from gputui.languages.cuda_c.toolchain import cache, zig
from gputui.languages.cuda_c.toolchain.failures import broken
from gputui.problem import Refusal

SYSTEMS = {"linux": "linux-gnu.2.27", "darwin": "macos.12.0", "win32": "windows-gnu"}
"""Naming a version makes zig use its own headers, whatever is or is not installed here."""


def native_target() -> str:
    """That of this Python, which will load the library. Under emulation it is not the machine's."""
    arm = "ARM64" in sys.version if sys.platform == "win32" else platform.machine() in ("arm64", "aarch64")
    return f"{'aarch64' if arm else 'x86_64'}-{SYSTEMS.get(sys.platform, SYSTEMS['linux'])}"


def library_name(target: str) -> str:
    return "program.dll" if "windows" in target else "program.dylib" if "macos" in target else "program.so"


def system_flags(target: str) -> list[str]:
    """What `zig c++` would tell clang about the platform. It cannot compile CUDA itself, so we ask and pass them on."""
    key = cache.key_of("system flags", zig.identity(), target)
    if entry := cache.find(key):
        try:
            return list(json.loads((entry / "flags").read_bytes()))
        except (OSError, ValueError):
            cache.discard(entry)
    with cache.draft() as folder, cache.draft() as scratch:
        flags = _ask_zig(target, scratch)
        (folder / "flags").write_text(json.dumps(flags), encoding="utf-8")
        cache.keep(folder, key)
    return flags


def _ask_zig(target: str, scratch: Path) -> list[str]:
    (scratch / "empty.cpp").touch()
    command: zig.Command = ["c++", "-target", target, "-O2", "-c", scratch / "empty.cpp", "-o", scratch / "empty.o"]
    [(_, line)] = zig.run_ours(command, scratch=scratch, ZIG_VERBOSE_CC="1")
    # The words come unquoted, so the one part that may hold spaces is left out of the match.
    folders = re.findall(r" -isystem .*?ziglang[\\/]lib([\\/]\S+)", line)
    if not (folders and (triple := re.search(r" -target (\S+)", line))):
        raise Refusal(broken(line))
    library = str(zig.executable().with_name("lib"))
    flags = ["-target", triple[1], *re.findall(r" (-D_\S+|-mmacos-version-min\S+)", line)]
    return flags + [word for folder in folders for word in ("-isystem", library + folder)]
