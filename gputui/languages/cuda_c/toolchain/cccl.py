"""Thrust, CUB and libcu++, which are NVIDIA's own headers, from their wheel."""

import sys
from functools import cache
from pathlib import Path

from gputui import folders
from gputui.kinds import Kind
from gputui.problem import Place, Problem

HEADERS = r"(thrust|cub|cuda|nv)/"
RELEASE = "nvidia-cuda-cccl==13.0.85"
INSIDE = Path("nvidia", "cu13", "include")
DEFINES = """-DCUDA_VERSION=13000 -DCCCL_DISABLE_NVTX -DCUB_DISABLE_CDP -DCCCL_DISABLE_FP16_SUPPORT
    -DCCCL_DISABLE_BF16_SUPPORT -DCCCL_DISABLE_PDL -DCCCL_IGNORE_DEPRECATED_API"""


@cache
def folder() -> Path | None:
    found = (Path(root, INSIDE) for root in (*sys.path, str(folders.cccl())))
    return next((each for each in found if (each / "cccl" / "thrust").is_dir()), None)


def flags() -> list[str]:
    """The folder above holds NVIDIA's runtime headers too, if they are installed, so it comes after all of ours."""
    home = folder()
    return ["-isystem", str(home / "cccl"), "-idirafter", str(home), *DEFINES.split()] if home else []


def missing(places: tuple[Place, ...]) -> Problem:
    """The wheel holds only headers, so that of one platform serves on all."""
    options = f'--platform manylinux2014_x86_64 --only-binary=:all: --target "{folders.cccl()}"'
    advice = f'Install them: "{sys.executable}" -m pip install {options} {RELEASE}'
    return Problem(Kind.MISSING_EXTRA, "The headers of Thrust, CUB and libcu++ are not installed.", advice, places)
