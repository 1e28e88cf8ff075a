"""Runs one program on the real GPU, in a process of its own, and measures it."""

import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gputui.files.source import Source
from gputui.hardware import setup
from gputui.hardware.building import build_program, build_tracer
from gputui.hardware.conversion import profile_of
from gputui.hardware.records import Trace
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal
from gputui.profile.profile import Profile


class Measurement:
    """Making one finds the GPU and builds the program. `flags` go to nvcc."""

    def __init__(
        self, source: Source, scratch: Path, flags: Sequence[str] = (), traced: bool = True, alone: bool = False
    ) -> None:
        self._source, self._trace, self._traced = source, scratch / "trace", traced
        self._card = setup.find_gpu()
        self._environment = os.environ | ({"GPUTUI_ALONE": "1"} if alone else {})
        cupti = str(setup.find_cupti(self._card)) if traced else ""
        if source.path.lower().endswith(".cu"):
            self._command = [self._build(scratch, flags, cupti)]
        else:
            setup.require_numba_cuda()
            (text := scratch / "program.txt").write_text(source.text, encoding="utf-8")
            runner = [sys.executable, "-P", "-m", "gputui.hardware.tracers"]
            self._command = [*runner, str(text), str(self._trace), cupti, source.path]
            self._environment.pop("NUMBA_ENABLE_CUDASIM", None)  # It would leave the GPU without a word.

    def _build(self, scratch: Path, flags: Sequence[str], cupti: str) -> str:
        with ThreadPoolExecutor() as pool:
            tracer = pool.submit(build_tracer, scratch) if cupti else None
            program = build_program(self._source, self._card, flags, scratch)
        if tracer:
            self._environment["CUDA_INJECTION64_PATH"] = str(tracer.result())
            self._environment |= {"GPUTUI_CUPTI": cupti, "GPUTUI_TRACE": str(self._trace)}
        return str(program)

    def start(self, arguments: Sequence[str], **streams: Any) -> "subprocess.Popen[bytes]":
        return subprocess.Popen([*self._command, *arguments], env=self._environment, **streams)

    def profile(self, command: tuple[str, ...], pid: int, from_start: bool = True) -> Profile | None:
        """Once the program has ended. None if it died before its records were written."""
        if not self._trace.exists():  # It never used CUDA.
            return profile_of(Trace([]), self._card, command, pid)
        with self._trace.open(encoding="utf-8", errors="replace") as lines:
            trace = Trace(lines)
        if "misfit" in trace.remarks:
            raise setup.misfit(trace.remarks["misfit"])
        if "failed" in trace.remarks:
            message = f"CUPTI cannot trace this GPU: error {trace.remarks['failed']}."
            advice = "Close any other profiler, and check that CUPTI is no newer than the driver."
            raise Refusal(Problem(Kind.CUPTI_FAILED, message, advice))
        if self._traced and "end" not in trace.remarks:
            return None
        return profile_of(trace, self._card, command, pid, from_start)


def measure(source: Source, arguments: Sequence[str] = (), flags: Sequence[str] = ()) -> tuple[int, str, Profile]:
    """The exit status, the output and the profile of a program that reads nothing."""
    with TemporaryDirectory(prefix="gputui-") as scratch:
        measurement = Measurement(source, Path(scratch), flags)
        process = measurement.start(
            arguments, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        output = process.communicate()[0].decode(errors="replace")
        if profile := measurement.profile((source.path, *arguments), process.pid):
            return process.returncode, output, profile
    message = f"{source.path} ended too abruptly to leave a profile, with status {process.returncode}."
    raise Refusal(Problem(Kind.CRASH, message, output[-500:]))
