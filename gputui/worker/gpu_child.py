"""The child's side of a run on the real GPU. The program is a process of its own, which this one builds and watches."""

import ctypes
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from gputui.hardware.measuring import Measurement
from gputui.kinds import Kind
from gputui.problem import Refusal
from gputui.status import BAD_INPUT, FAILED
from gputui.worker.messages import Ended, Job, Started, Stop, Stopping
from gputui.worker.packing import pack
from gputui.worker.pipes import receive, send

UNWIND_SECONDS = 2.0
"""How long an interrupted program may take over its `finally` blocks and its records."""


def main(requests: int, parent: BinaryIO) -> int:
    signal.signal(signal.SIGINT, lambda *_: None)  # The program would inherit SIG_IGN, but not a handler.
    messages = receive(requests)
    if not isinstance(job := next(messages, None), Job):
        return 0
    with TemporaryDirectory(prefix="gputui-", ignore_cleanup_errors=True) as scratch:
        try:
            code = _run(job, Path(scratch), messages, parent)
        except Refusal as refusal:
            send(parent, refusal.problem)
            code = FAILED if refusal.problem.kind == Kind.COMPILE_ERROR else BAD_INPUT
    if code < 0:  # The parent learns of a crash from the way in which its worker ends.
        with suppress(OSError):
            signal.signal(-code, signal.SIG_DFL)
        os.kill(os.getpid(), -code)
    return ctypes.c_int32(code).value  # Windows reports a status as unsigned, but takes it as signed.


def _run(job: Job, scratch: Path, messages: Iterator[object], parent: BinaryIO) -> int:
    measurement = Measurement(job.source, scratch, _nvcc_flags(job), job.settings.record, job.time_alone)
    program = measurement.start(job.arguments)
    send(parent, Started())  # The program's time begins here, so nvcc's is no part of it.
    threading.Thread(target=_obey, args=(messages, program, parent), daemon=True).start()
    code = program.wait()
    if profile := measurement.profile(job.command, os.getpid(), job.settings.profile_from_start):
        for finding in profile.findings:
            send(parent, finding)
        send(parent, Ended(pack(profile)))
    return code


def _nvcc_flags(job: Job) -> list[str]:
    build, cap = job.settings.build, job.settings.max_registers
    return [
        *(f"-D{define}" for define in build.defines),
        *(f"-I{folder}" for folder in build.include_folders),
        *([f"-maxrregcount={cap}"] if cap else []),
        *([f"-std={build.standard}"] if build.standard else []),
        *(["-Xcompiler", "-fopenmp"] if build.openmp else []),
        *(["--use_fast_math"] if build.fast_math else []),
        *([] if build.fuses_multiply_adds else ["--fmad=false"]),
        *(["--default-stream", "per-thread"] if build.per_thread_stream else []),
        *(["-rdc=true"] if build.relocatable or any(file.endswith(".cu") for file in build.further_files) else []),
        *(["-G"] if job.settings.debug_build else []),
        *map(os.path.abspath, build.further_files),
    ]


def _obey(messages: Iterator[object], program: "subprocess.Popen[bytes]", parent: BinaryIO) -> None:
    for message in messages:
        if isinstance(message, Stop) and program.returncode is None:
            send(parent, Stopping(None))
            program.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
            threading.Event().wait(UNWIND_SECONDS)
            program.kill()
