"""Builds a CUDA C program, and the tracer that goes with it, with nvcc."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from gputui.files.source import Source
from gputui.hardware.setup import InstalledGpu, find_nvcc, path_outside_our_toolkit
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

TRACER = Path(__file__).parent / "tracers" / "native.cpp"
LIBRARY_FLAGS = [] if sys.platform == "win32" else ["-Xcompiler", "-fPIC,-pthread", "-ldl"]
MOST_LINES = 40


def build_program(source: Source, card: InstalledGpu, flags: Sequence[str], scratch: Path) -> Path:
    """From a copy, since the text may be unsaved, or in an encoding that nvcc does not read."""
    copy, program = scratch / "program.cu", scratch / "program.exe"
    name = source.path.replace("\\", "\\\\").replace('"', '\\"')
    copy.write_text(f'#line 1 "{name}"\n{source.text}\n', encoding="utf-8", errors="replace")
    architecture = "-arch=sm_{}{}".format(*card.gpu.compute_capability)
    # nvcc hands its arguments to a shell, so the folder's name must not be among them.
    folder = os.path.dirname(os.path.abspath(source.path))
    _nvcc(["-O2", architecture, *flags, copy, "-o", program], source.path, _searching(folder))
    return program


def build_tracer(scratch: Path) -> Path:
    library = scratch / "tracer.dll"
    _nvcc(["-O2", "-shared", "-cudart", "none", *LIBRARY_FLAGS, TRACER, "-o", library], "gputui's tracer", {})
    return library


def _searching(folder: str) -> dict[str, str]:
    variable = "INCLUDE" if sys.platform == "win32" else "CPATH"
    return {variable: os.pathsep.join(filter(None, (folder, os.environ.get(variable))))}


def _nvcc(arguments: Sequence[str | Path], what: str, environment: dict[str, str]) -> None:
    done = subprocess.run(
        [find_nvcc(), *arguments],
        env=os.environ | {"PATH": path_outside_our_toolkit()} | environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if done.returncode:
        said = "\n".join(done.stdout.decode(errors="replace").strip().splitlines()[:MOST_LINES])
        raise Refusal(Problem(Kind.COMPILE_ERROR, f"nvcc could not build {what}.", said))
