"""Builds the probes with nvcc, runs them on the real GPU, and collects what they print."""

import subprocess
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from gputui.files.source import Source, read_source
from gputui.hardware.building import build_program
from gputui.hardware.measuring import measure
from gputui.hardware.setup import OR_MODEL, InstalledGpu, find_gpu, find_nvcc
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

PROBES = Path(__file__).with_name("probes")
RUNS = 3
MOST_SECONDS = 120
TRY_AGAIN = "Try again while nothing else uses the GPU."


def run_probes(say: Callable[[str], None]) -> str:
    """The text that `parse_readings` reads."""
    card = _card()
    find_nvcc()
    say(f"Building the probes and running them on the {card.name}. Keep it free of other work.")
    text = _run("startup.cu", card) + _run("main.cu", card)
    try:
        return text + _shortest_durations()
    except Refusal as refusal:  # Three fields need CUPTI, and the rest are worth having without them.
        say(f"The shortest kernel and copies were not timed. {refusal.problem.message} {refusal.problem.advice}")
        return text


def _card() -> InstalledGpu:
    try:
        return find_gpu()
    except Refusal as refusal:
        if refusal.problem.advice != OR_MODEL:
            raise
        advice = "Calibrate on a computer that has the GPU. The file that it writes works on any other."
        raise Refusal(replace(refusal.problem, advice=advice)) from None


def _source(name: str) -> Source:
    return read_source(str(PROBES / name))


def _run(name: str, card: InstalledGpu) -> str:
    with TemporaryDirectory(prefix="gputui-") as scratch:
        program = build_program(_source(name), card, ["-std=c++17"], Path(scratch))
        return "".join(_output_of(program) for _ in range(RUNS))


def _output_of(program: Path) -> str:
    try:
        done = subprocess.run([program], capture_output=True, encoding="utf-8", errors="replace", timeout=MOST_SECONDS)
    except subprocess.TimeoutExpired:
        raise _failure(f"they took more than {MOST_SECONDS} seconds") from None
    except OSError as error:
        raise _failure(f"{program} cannot be run ({error.strerror})", "Set TMPDIR to another folder.") from None
    if done.returncode:
        raise _failure(done.stderr.strip() or f"exit status {done.returncode}")
    return done.stdout


def _shortest_durations() -> str:
    status, _, profile = measure(_source("shortest.cu"))
    if status:
        raise _failure(f"exit status {status}")
    kernels = (f"empty_kernel_ns 1 {launch.ns}\n" for launch in profile.launches)
    copies = (f"{copy.direction}_ns {copy.bytes} {copy.ns}\n" for copy in profile.copies)
    return "".join((*kernels, *copies))


def _failure(cause: str, advice: str = TRY_AGAIN) -> Refusal:
    return Refusal(Problem(Kind.CALIBRATION_FAILED, f"The probes failed: {cause}.", advice))
