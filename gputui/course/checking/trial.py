"""One of a check's workers, held to its limits."""

import threading
from contextlib import suppress
from typing import Self

import psutil
from msgspec.structs import replace

from gputui.course.checking.verdict import Outcome, ProcessLimits
from gputui.kinds import Kind
from gputui.limits import MIB
from gputui.problem import Problem
from gputui.profile.profile import Profile
from gputui.worker.guard import tree_of
from gputui.worker.languages import Language
from gputui.worker.messages import Finished, Job, Output
from gputui.worker.process import Worker
from gputui.worker.run import Run

WATCH_SECONDS = 0.05


class Trial:
    """The worker starts at once, and warms up while the cases are made."""

    def __init__(self, language: Language, limits: ProcessLimits) -> None:
        self.problems: list[Problem] = []
        self.profile: Profile | None = None
        self.status: int | None = None
        self.breach: tuple[Outcome, Problem] | None = None
        self._limits = limits
        self._printed: list[str] = []
        self._worker = Worker(language, captured=True)
        self._run: Run | None = None
        self._reader = threading.Thread(target=self._read, daemon=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._run is None:
            self._worker.dismiss()
        elif self._reader.is_alive():
            self._worker.kill()
            self._reader.join()

    @property
    def output(self) -> str:
        return "".join(self._printed).replace("\r\n", "\n")[: self._limits.output_bytes]

    def start(self, job: Job) -> None:
        self._run = Run(self._worker, replace(job, timeout=self._limits.seconds))
        self._reader.start()

    def watch(self) -> bool:
        """Waits a moment and enforces the limits. Whether the run is over."""
        self._reader.join(WATCH_SECONDS)
        is_over, limits = not self._reader.is_alive(), self._limits
        if self._run and self._run.output_bytes > limits.output_bytes:
            message = f"The program printed more than the limit of {limits.output_bytes:,} bytes."
            self.breach = (
                "too-much-output",
                Problem(Kind.TOO_MUCH_OUTPUT, message, "Print less, or from fewer threads."),
            )
        elif not is_over and self._memory_bytes() > limits.memory_bytes:
            message = f"The program used more than the limit of {limits.memory_bytes / MIB:,.0f} MiB of memory."
            self.breach = "out-of-memory", Problem(Kind.OUT_OF_MEMORY, message, "Look for an allocation in a loop.")
        if self.breach and not is_over:
            self._worker.kill()
        return is_over

    def _memory_bytes(self) -> int:
        total = 0
        for process in tree_of(self._worker.process.pid):
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def _read(self) -> None:
        for event in self._run or ():
            match event:
                case Problem(kind="timeout"):
                    self.breach = "timed-out", replace(event, advice="Look for a loop that never ends.")
                case Problem(kind=Kind.NEVER_LAUNCHED):  # The goals judge that. The program itself ended well.
                    self.status = 0
                case Problem() if not self.breach:
                    self.problems.append(event)
                case Output(text):
                    self._printed.append(text)
                case Finished(status, profile):
                    self.status, self.profile = status if self.status is None else self.status, profile
