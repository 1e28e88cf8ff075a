"""What the compilers say of themselves. CMake reads it."""

import os
from pathlib import Path

OURS = "This is gputui's {name}. It builds for a modelled GPU, and its figures are modelled."
NVCC_VERSION = "nvcc: NVIDIA (R) Cuda compiler driver\nCuda compilation tools, release 13.0, V13.0.88\n"


def version_of(name: str) -> str:
    return (NVCC_VERSION if name == "nvcc" else f"{name} (gputui) clang\n") + OURS.format(name=name)


def help_of(name: str) -> str:
    return f"Usage: {name} [options] FILE...\n{OURS.format(name=name)}\ngputui help toolkit lists its options."


def steps(home: Path, compute_capability: tuple[int, int]) -> str:
    """Under `-v`, the lines from which CMake learns where the toolkit is."""
    root, libraries = home.as_posix(), f'"-L{home.as_posix()}/lib64"'
    lines = (
        OURS.format(name="nvcc"),
        "_NVVM_BRANCH_=nvvm",
        f"TOP={root}",
        f"NVVMIR_LIBRARY_DIR={root}/nvvm/libdevice",
        f"PATH={root}/bin{os.pathsep}{os.environ.get('PATH', '')}",
        f'INCLUDES="-I{root}/include"',
        f"LIBRARIES={libraries}",
        "cicc -arch compute_{}{}".format(*compute_capability),
        f'g++ {libraries} -lcudadevrt -lcudart_static -o "a.out"',
    )
    return "\n".join(f"#$ {line}" for line in lines)
