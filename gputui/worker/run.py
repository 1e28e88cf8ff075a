"""The parent's side of a run: it hands a worker its job, holds it to its limits, and yields what happens."""

import math
import threading
from collections.abc import Iterator
from queue import Empty, SimpleQueue
from time import monotonic

from msgspec.structs import replace

from gputui.files.source import encoding_doubt
from gputui.kinds import Kind
from gputui.problem import Place, Problem
from gputui.profile.profile import Profile
from gputui.profile.stepping import Resume, Seek, Steps
from gputui.status import INTERRUPTED, OUR_BUG
from gputui.worker.exit_status import STOP_STATUS, crash_problem, exit_status, false_start, stop_problem, true_code
from gputui.worker.frames import dumped_line
from gputui.worker.messages import (
    Building,
    Ended,
    Event,
    Finished,
    Job,
    Output,
    Progress,
    Shown,
    Started,
    Stop,
    Stopping,
    StopReason,
)
from gputui.worker.packing import unpack
from gputui.worker.pipes import receive, send
from gputui.worker.process import Worker
from gputui.worker.program import never_launched
from gputui.worker.tail import Tail

TICK_SECONDS = 0.05
ANSWER_SECONDS = 0.7
"""A worker that does not answer a `Stop` in this time is stuck in native code, and is killed."""
PROFILE_SECONDS = 10.0
"""One that answers gets this long to send its profile."""
DRAIN_SECONDS = 0.3
"""A process that the program left behind may keep a pipe open for ever."""
LAST_WORDS_SECONDS = 3.0
"""The same allowance while the profile may still be in the pipe."""
BUILD_SECONDS = 60.0
"""Compiling is not the program's time, but a compiler that shows no progress for this long is timed out too."""


class Run:
    """Iterate once, for the events. The worker is closed at the end."""

    def __init__(self, worker: Worker, job: Job) -> None:
        self.job = job
        self._worker = worker
        self._inbox: SimpleQueue[object] = SimpleQueue()
        self._deadline = math.inf
        self._started = False
        self._problem_kinds: set[str] = set()
        self._stopped: StopReason | None = None
        self._stopped_at: Place | None = None
        self._recent_launches = 0
        self._profile: Profile | None = None
        self._output: Tail | None = None

    @property
    def output_bytes(self) -> int:
        """All that a captured program has printed, whether or not it was kept."""
        return self._output.total_bytes if self._output else 0

    def stop(self) -> None:
        """Safe in any thread and in a signal handler. A second call kills at once."""
        self._inbox.put(Stop())

    def send(self, answer: Seek | Resume) -> None:
        """Answers `Steps`. Safe in any thread."""
        self._inbox.put(answer)

    def __iter__(self) -> Iterator[Event]:
        with self._worker as worker:
            tracebacks = Tail(worker.tracebacks)
            output = self._output = None if worker.output is None else Tail(worker.output)
            threading.Thread(target=self._listen, daemon=True).start()
            if doubt := encoding_doubt(self.job.source):
                yield doubt
            for message in self._messages():
                if output and (text := output.take()):
                    yield Output(text)
                yield from self._handle(message)
        if output and (text := output.take(DRAIN_SECONDS)):
            yield Output(text)
        code = worker.process.returncode
        dump = tracebacks.take(DRAIN_SECONDS) if code or self._stopped else ""
        yield from self._finish(true_code(code, dump), dump, doubt)

    def _listen(self) -> None:
        send(self._worker.requests, self.job)  # Here, because a long source blocks until the worker is warm.
        reader = threading.Thread(target=self._forward, daemon=True)
        reader.start()
        self._worker.process.wait()
        reader.join(DRAIN_SECONDS if self._profile else LAST_WORDS_SECONDS)
        self._inbox.put(self._worker)

    def _forward(self) -> None:
        for message in receive(self._worker.events):
            self._inbox.put(message)

    def _messages(self) -> Iterator[object]:
        """Until the worker has exited. A quiet tick yields None."""
        while True:
            if monotonic() > self._deadline:
                self._stop("timeout")
            try:
                message = self._inbox.get(timeout=TICK_SECONDS)
            except Empty:
                message = None
            if message is self._worker:
                return
            yield message

    def _handle(self, message: object) -> Iterator[Event]:
        match message:
            case Started() if not self._stopped:
                if not self._started:
                    send(self._worker.requests, Shown())
                self._started = True
                self._deadline = monotonic() + (self.job.timeout or math.inf)
            case Building():
                self._allow_for_building()
            case Progress(done=done, blocks=blocks) if done < blocks:
                if not message.launch:
                    self._allow_for_building()
                yield message
            case Problem() | Progress():
                if isinstance(message, Problem):
                    self._problem_kinds.add(message.kind)
                yield message
                send(self._worker.requests, Shown())
            case Steps():
                yield message
            case Seek() | Resume():
                send(self._worker.requests, message)
            case Stop():
                self._stop("interrupt")
            case Stopping(place, launches, idle_seconds):
                self._recent_launches = launches if idle_seconds < (self.job.timeout or 0) / 2 else 0
                self._stopped_at = self._stopped_at or place
                if self._stopped:
                    self._deadline = monotonic() + PROFILE_SECONDS
            case Ended(profile):
                self._profile = unpack(profile)

    def _allow_for_building(self) -> None:
        if not self._stopped:
            self._deadline = monotonic() + max(self.job.timeout or math.inf, BUILD_SECONDS)

    def _stop(self, reason: StopReason) -> None:
        """Asks the first time, and kills the second."""
        if self._stopped or not self._started:
            self._deadline = math.inf
            self._worker.kill()
        else:
            self._deadline = monotonic() + ANSWER_SECONDS
            self._worker.note_descendants()
            send(self._worker.requests, Stop())
        self._stopped = self._stopped or reason

    def _finish(self, code: int, tracebacks: str, doubt: Problem | None) -> Iterator[Event]:
        source, profile = self.job.source, self._profile
        stopped = self._stopped or ("interrupt" if self._stopped_at and code == INTERRUPTED else None)
        status = STOP_STATUS[stopped] if stopped else exit_status(code)
        problem = None
        if status and not stopped and Kind.INTERNAL_ERROR in self._problem_kinds:
            status = OUR_BUG
        elif status and not (stopped or self._started or self._problem_kinds):
            problem = false_start(code)
        elif status:
            place = self._stopped_at or dumped_line(tracebacks, source.path)
            problem = (
                stop_problem(stopped, self.job, place, self._recent_launches) if stopped else crash_problem(code, place)
            )
        elif profile and self.job.settings.record and (problem := never_launched(source, profile)):
            status = int(problem.severity == "error")
        if problem:
            yield problem
        if profile:
            profile = replace(profile, findings=[found for found in (doubt, *profile.findings, problem) if found])
        yield Finished(status, profile, stopped)
