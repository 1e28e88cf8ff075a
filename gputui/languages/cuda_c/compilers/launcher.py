"""The start of an executable: it hands the file to the gputui that built it, or else to the one on the PATH."""

import os
import shlex
import sys
from pathlib import Path

from gputui.languages.cuda_c.toolchain import cache, zig

STUB = Path(__file__).with_name("launcher.c")
SCRIPT = """#!/bin/sh
# Built by gputui, whose modelled GPU it runs on.
python={python}
[ -x "$python" ] && exec "$python" -P -m gputui run -- "$0" "$@"
command -v gputui >/dev/null && exec gputui run -- "$0" "$@"
echo "$0: this program needs gputui, which is not on the PATH." >&2
exit 127
"""


def launcher(target: str) -> bytes:
    if "windows" not in target:
        return os.fsencode(SCRIPT.format(python=shlex.quote(sys.executable)))
    key = cache.key_of("launcher", STUB.read_bytes(), sys.executable, target)
    if not (entry := cache.find(key)):
        with cache.draft() as folder, cache.draft() as scratch:
            python = ",".join(map(str, memoryview(sys.executable.encode("utf-16-le")).cast("H")))
            flags = "cc", "-target", target, "-O2", "-s", f"-DPYTHON={python}"
            zig.run_ours([*flags, STUB, "-o", folder / "launcher.exe"], scratch=scratch)
            entry = cache.keep(folder, key)
    return (entry / "launcher.exe").read_bytes()
