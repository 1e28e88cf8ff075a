"""Makes the folder that stands in for CUDA's, and the environment that leads to it."""

import os
import shlex
import sys
from pathlib import Path

from gputui import folders
from gputui.builds import libraries
from gputui.cli.toolkit.tools import INTERPRETERS, TOOLS
from gputui.files.atomic import write_atomically

COMPILERS = {"nvcc": "nvcc", "gcc": "gcc", "cc": "gcc", "clang": "gcc", "g++": "g++", "c++": "g++", "clang++": "g++"}
"""The system's would make objects that cannot be linked with ours."""
ELSEWHERE = b"// gputui's compilers find their own headers. This file is for build systems that look for one.\n"
MARK = "(gputui) "
AFTERWARDS = f'PATH="$GPUTUI_TOOLKIT/bin:$PATH"\nPS1="{MARK}$PS1"\n'
BASH_START = f"[ -f ~/.bashrc ] && . ~/.bashrc\n{AFTERWARDS}"
ZSH_START = f'ZDOTDIR=$GPUTUI_ZDOTDIR\n[ -f "$ZDOTDIR/.zshrc" ] && . "$ZDOTDIR/.zshrc"\n{AFTERWARDS}'
FISH_START = (
    f"functions -c fish_prompt usual; function fish_prompt; printf '{MARK}'; usual; end; set -p PATH "
    "$GPUTUI_TOOLKIT/bin"
)


def environment_for(device: str, gpus: int = 1) -> dict[str, str]:
    home = folders.toolkit()
    _fill(home)
    environment = {
        name: value for name, value in os.environ.items() if name not in ("CC", "CXX", "CUDAHOSTCXX", "CUDACXX")
    }
    environment |= dict.fromkeys(
        ("GPUTUI_TOOLKIT", "CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT"), str(home)
    )
    return environment | {
        "PATH": os.pathsep.join([str(home / "bin"), os.environ.get("PATH", os.defpath)]),
        "CMAKE_LIBRARY_PATH": os.pathsep.join(
            filter(None, (str(home / "lib64"), os.environ.get("CMAKE_LIBRARY_PATH")))
        ),
        "GPUTUI_DEVICE": os.path.abspath(device) if os.path.isfile(device) else device,
        "GPUTUI_GPUS": str(gpus),
    }


def environment_for_notebook(device: str, gpus: int) -> dict[str, str]:
    environment = environment_for(device, gpus)
    path = str(folders.toolkit() / "bin" / "interpreters"), environment["PATH"], os.path.dirname(sys.executable)
    return environment | {"PATH": os.pathsep.join(path)}


def interactive_shell(environment: dict[str, str]) -> list[str]:
    """Adds to `environment`. The user's start-up file runs first, since it may set the prompt and the PATH."""
    if sys.platform == "win32":
        environment["PROMPT"] = MARK + environment.get("PROMPT", "$P$G")
        return [environment.get("COMSPEC", "cmd.exe")]
    shell, start = environment.get("SHELL") or "/bin/sh", Path(environment["GPUTUI_TOOLKIT"], "start")
    environment["PS1"] = MARK + environment.get("PS1", "$ ")
    if os.path.basename(shell) == "zsh":
        environment |= {"GPUTUI_ZDOTDIR": environment.get("ZDOTDIR", os.path.expanduser("~")), "ZDOTDIR": str(start)}
    options = {"bash": ["--rcfile", str(start / ".bashrc")], "fish": ["-C", FISH_START], "zsh": []}
    if os.path.basename(shell) in options:
        del environment["PS1"]
    return [shell, *options.get(os.path.basename(shell), [])]


def _fill(home: Path) -> None:
    commands = {name: ("gputui.languages.cuda_c.compilers", tool) for name, tool in COMPILERS.items()}
    commands |= {name: ("gputui.cli.toolkit", name) for name in TOOLS}
    files = dict(_script(f"bin/{name}", *command) for name, command in commands.items())
    files |= dict(_script(f"bin/interpreters/{name}", "gputui.cli.toolkit", name) for name in INTERPRETERS)
    headers = (
        "cuda.h",
        "cuda_runtime.h",
        "cuda_runtime_api.h",
        "device_functions.h",
        "cublas_v2.h",
        "crt/host_config.h",
    )
    files |= {f"include/{name}": ELSEWHERE for name in headers}
    archives = (*libraries.CUDA, *libraries.ABSENT, "rt")
    files |= {f"lib64/lib{name}.{suffix}": b"!<arch>\n" for name in archives for suffix in ("a", "so")}
    files |= {
        "nvvm/libdevice/README": ELSEWHERE,
        "start/.bashrc": BASH_START.encode(),
        "start/.zshrc": ZSH_START.encode(),
    }
    for name, data in files.items():
        if not ((path := home / name).is_file() and path.read_bytes() == data):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, [data], durable=False)
        if name.startswith("bin/") and not os.access(path, os.X_OK):
            path.chmod(0o755)


def _script(name: str, module: str, tool: str) -> tuple[str, bytes]:
    if sys.platform == "win32":
        python = sys.executable.replace("%", "%%")
        return f"{name}.cmd", f'@chcp 65001 >nul\r\n@"{python}" -P -m {module} {tool} %*\r\n'.encode()
    return name, os.fsencode(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m {module} {tool} "$@"\n')
