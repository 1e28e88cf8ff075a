"""Finds what a run on a real GPU needs. Each thing that is missing is a `Refusal` of its own."""

import ctypes
import os
import re
import shutil
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from msgspec import Struct

from gputui import folders
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal
from gputui.profile.profile import Gpu

DRIVER = "nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"
INSTALL = 'In gputui\'s folder, run: pip install ".[gpu]"'
OR_MODEL = "A modelled device needs none: leave out --gpu."
STUB_LIBRARY, NO_DEVICE = 34, 100
ATTRIBUTES = {"khz": 13, "sms": 16, "memory_khz": 36, "bus_bits": 37, "major": 75, "minor": 76}
LANES = {(6, 0): (64, 32), (7, 0): (64, 32), (7, 5): (64, 2), (8, 0): (64, 32), (9, 0): (128, 64), (10, 0): (128, 64)}
"""An SM's float32 and float64 lanes, which the driver does not tell."""
USUAL_LANES = (128, 2)
CUPTI_FILE = re.compile(r"libcupti\.so\.(\d+)|cupti64_.*\.dll")


class InstalledGpu(Struct, frozen=True):
    """The first GPU that CUDA sees."""

    name: str
    gpu: Gpu
    cuda: int
    """The newest major version of CUDA that its driver runs."""


def has_driver() -> bool:
    """Quick, since it does not start the driver."""
    try:
        ctypes.CDLL(DRIVER)
    except OSError:
        return False
    return True


def find_driver() -> ctypes.CDLL:
    """Loaded and initialised."""
    no_driver = Refusal(Problem(Kind.NO_DRIVER, "NVIDIA's driver is not installed on this computer.", OR_MODEL))
    try:
        driver = ctypes.CDLL(DRIVER)
    except OSError:
        raise no_driver from None
    status = driver.cuInit(0)
    if status == STUB_LIBRARY:
        raise no_driver
    if status == NO_DEVICE:
        hidden = os.environ.get("CUDA_VISIBLE_DEVICES")
        advice = OR_MODEL if hidden is None else f"CUDA_VISIBLE_DEVICES is {hidden!r}, which may hide it: unset that."
        raise Refusal(Problem(Kind.NO_GPU, "NVIDIA's driver finds no GPU.", advice))
    if status:
        message = f"NVIDIA's driver does not start: CUDA error {status}."
        raise Refusal(Problem(Kind.BROKEN_DRIVER, message, "See what nvidia-smi says. After an update, restart."))
    return driver


def find_gpu() -> InstalledGpu:
    driver, number, name = find_driver(), ctypes.c_int(), ctypes.create_string_buffer(256)
    driver.cuDeviceGetName(name, len(name), 0)
    facts = {}
    for fact, attribute in ATTRIBUTES.items():
        driver.cuDeviceGetAttribute(ctypes.byref(number), attribute, 0)
        facts[fact] = number.value
    capability = facts["major"], facts["minor"]
    single, double = (2 * lanes * facts["sms"] * facts["khz"] / 1e6 for lanes in LANES.get(capability, USUAL_LANES))
    gpu = Gpu(
        compute_capability=capability,
        sms=facts["sms"],
        mhz=facts["khz"] // 1000,
        gflops_single=single,
        gflops_double=double,
        dram_rate=2 * facts["memory_khz"] * facts["bus_bits"] / 8e6,
        checked=False,
    )
    driver.cuDriverGetVersion(ctypes.byref(number))
    return InstalledGpu(name.value.decode(errors="replace"), gpu, number.value // 1000)


def find_nvcc() -> str:
    for folder in (None, *(toolkit / "bin" for toolkit in _toolkits())):
        nvcc = shutil.which("nvcc", path=folder or path_outside_our_toolkit())
        if nvcc and not Path(nvcc).is_relative_to(folders.toolkit()):
            return nvcc
    advice = "Install NVIDIA's CUDA Toolkit, and put nvcc on the PATH or set CUDA_HOME."
    raise Refusal(Problem(Kind.NO_NVCC, "CUDA C on a real GPU needs nvcc, which was not found.", advice))


def find_cupti(card: InstalledGpu) -> Path:
    """The extra's, or else a toolkit's. One that is newer than the driver would record nothing."""
    found = [(path, int(name[1] or 0)) for path in _libraries() if (name := CUPTI_FILE.fullmatch(path.name))]
    if not found:
        raise Refusal(Problem(Kind.NO_EXTRA, "Measuring needs CUPTI, from the extra gpu, which is missing.", INSTALL))
    for path, major in found:
        if major <= card.cuda:
            return path
    message = f"CUPTI is for CUDA {found[0][1]}, but this driver runs only CUDA {card.cuda}."
    advice = f"Update the driver, or install nvidia-cuda-cupti-cu{card.cuda} and numba-cuda[cu{card.cuda}]."
    raise Refusal(Problem(Kind.MISMATCHED_PACKAGES, message, advice))


def require_numba_cuda() -> None:
    try:
        metadata.version("numba-cuda")
    except metadata.PackageNotFoundError:
        message = "Python on a real GPU needs numba-cuda, from the extra gpu, which is missing."
        raise Refusal(Problem(Kind.NO_EXTRA, message, INSTALL)) from None


def misfit(cause: str) -> Refusal:
    """For a numba-cuda that is installed, but cannot be imported."""
    versions = {dist.name.lower(): dist.version for dist in reversed(list(metadata.distributions()))}
    named = ", ".join(f"{name} {versions[name]}" for name in ("numba-cuda", "numba", "numpy") if name in versions)
    return Refusal(
        Problem(Kind.MISMATCHED_PACKAGES, f"These packages do not fit together: {named} ({cause}).", INSTALL)
    )


def path_outside_our_toolkit() -> str:
    return os.pathsep.join(each for each in os.get_exec_path() if not Path(each).is_relative_to(folders.toolkit()))


def _toolkits() -> Iterator[Path]:
    yield from (Path(folder) for name in ("CUDA_HOME", "CUDA_PATH") if (folder := os.environ.get(name)))
    if nvcc := shutil.which("nvcc"):
        yield Path(nvcc).resolve().parent.parent
    yield Path("/usr/local/cuda")


def _libraries() -> Iterator[Path]:
    for folder in filter(None, sys.path):
        for part in ("cu[0-9]*", "cuda_cupti"):
            yield from sorted(Path(folder).glob(f"nvidia/{part}/**/*cupti*"))
    for toolkit in _toolkits():
        for part in ("lib64", "extras/CUPTI/lib64", "lib/x86_64-linux-gnu"):
            yield from sorted((toolkit / part).glob("*cupti*"))
