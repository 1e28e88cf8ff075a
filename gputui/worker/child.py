"""The child's side of a run: it runs the program, and tells the parent what happens."""

import _thread
import atexit
import faulthandler
import gc
import importlib
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from time import monotonic  # Bound now, before a front end puts the virtual clock in its place.
from types import FrameType, ModuleType
from typing import BinaryIO

from gputui.ownership import claim
from gputui.problem import Place, Problem, Refusal
from gputui.profile.stepping import Resume, Seek, Steps
from gputui.runtime.observer import Observer
from gputui.runtime.runtime import Runtime
from gputui.runtime.work import Done
from gputui.signals import send_to_main_thread
from gputui.status import FAILED, INTERRUPTED
from gputui.worker.frames import users_line
from gputui.worker.messages import Building, Ended, Job, Progress, Shown, Started, Stop, Stopping
from gputui.worker.packing import pack
from gputui.worker.pipes import receive, send
from gputui.worker.resource_errors import failure_problem

UNWIND_SECONDS = 0.5
"""How long an interrupted program may take over its `finally` blocks."""
ECHO_SECONDS = 0.3
"""One ctrl+c arrives twice, from the terminal and from the parent, within this time."""
SHOW_SECONDS = 2.0


def main(front_end_name: str, requests: int, parent: BinaryIO, tracebacks: int) -> int:
    faulthandler.enable(tracebacks)
    front_end = importlib.import_module(front_end_name)
    front_end.warm_up()
    gc.freeze()
    gc.enable()
    messages = receive(requests)
    if not isinstance(job := next(messages, None), Job):
        return 0
    if job.timeout:  # Names the line even where compiled code keeps our other thread from running.
        faulthandler.dump_traceback_later(job.timeout + UNWIND_SECONDS, file=tracebacks)
    return Child(job, parent).run(front_end, messages)


class LaunchCount(Observer):
    """Tells a program that is slow from one that is stuck."""

    launches, latest = 0, 0.0

    def after(self, done: Done) -> None:
        if done.outcome:
            self.launches, self.latest = self.launches + 1, monotonic()


class Child:
    """The runtime's listener."""

    def __init__(self, job: Job, parent: BinaryIO) -> None:
        self._job = job
        self._parent = parent
        self._sending, self._ending = threading.Lock(), threading.Lock()
        self._shown: SimpleQueue[Shown] = SimpleQueue()
        self._answers: SimpleQueue[Seek | Resume] = SimpleQueue()
        self._pid = os.getpid()
        self._interrupted = float("-inf")
        self._stopping: Stopping | None = None
        self._showing_progress = self._ended = False
        self._runtime, self._pace = Runtime(job.settings, self), LaunchCount()
        self._runtime.observers.append(self._pace)

    def run(self, front_end: ModuleType, messages: Iterator[object]) -> int:
        job = self._job
        claim(job.source.path)
        atexit.register(self._end)  # So it follows the program's own threads and exit handlers.
        _thread.start_new_thread(self._obey, (messages,))  # Unlike a `Thread`, the program never sees or joins it.
        try:
            signal.signal(signal.SIGINT, self._on_interrupt)
            self._show(Started())  # Until the parent knows, it would kill the program and not interrupt it.
            return int(front_end.run_program(job.source, list(job.arguments), self._runtime))
        except KeyboardInterrupt:
            return INTERRUPTED
        except Refusal as refusal:
            self._runtime.report(refusal.problem)
        except Exception as error:
            self._runtime.report(failure_problem(error))
        return FAILED

    def problem(self, problem: Problem) -> None:
        with self._runtime.clock:
            self._show(problem)

    def progress(self, progress: Progress) -> None:
        if progress.done < progress.blocks:
            self._showing_progress = True
            self._send(progress)
        elif self._showing_progress:
            self._showing_progress = False
            self._show(progress)

    def building(self, has_begun: bool) -> None:
        self._send(Building() if has_begun else Started())

    def paused(self, steps: Steps) -> Seek | Resume:
        _flush_streams()
        self._send(steps)
        while True:  # In short waits, since Windows cannot interrupt a long one.
            with suppress(Empty):
                return self._answers.get(timeout=ECHO_SECONDS)

    def _show(self, message: Problem | Progress | Started) -> None:
        """Waits until the parent has dealt with it, so that it keeps its place among the program's own lines."""
        _flush_streams()
        self._send(message)
        with suppress(Empty):
            self._shown.get(timeout=SHOW_SECONDS)

    def _send(self, message: object) -> None:
        if os.getpid() == self._pid:  # The program may have forked.
            with self._sending:
                send(self._parent, message)

    def _obey(self, messages: Iterator[object]) -> None:
        for message in messages:
            if isinstance(message, Shown):
                self._shown.put(message)
            elif isinstance(message, Seek | Resume):
                self._answers.put(message)
            elif isinstance(message, Stop):
                _thread.start_new_thread(self._stop, ())

    def _stop(self) -> None:
        if monotonic() - self._interrupted > ECHO_SECONDS:
            self._stopping = self._whereabouts()
            send_to_main_thread(signal.SIGINT)
        self._send(self._stopping)
        threading.Event().wait(UNWIND_SECONDS)
        self._end()
        os._exit(INTERRUPTED)

    def _on_interrupt(self, number: int, frame: FrameType | None) -> None:
        if monotonic() - self._interrupted > ECHO_SECONDS and not self._ended:
            self._stopping = self._stopping or self._whereabouts()
            self._interrupted = monotonic()
            raise KeyboardInterrupt

    def _whereabouts(self) -> Stopping:
        frame = sys._current_frames().get(threading.main_thread().ident or 0)
        stack = (Place(frame.f_code.co_filename, line) for frame, line in traceback.walk_stack(frame))
        return Stopping(
            self._runtime.executing() or users_line(stack), self._pace.launches, monotonic() - self._pace.latest
        )

    def _end(self) -> None:
        """Sends the profile, once."""
        with self._ending:
            if self._ended:
                return
            self._ended = True
            _flush_streams()
            if self._stopping:
                self._send(self._stopping)
            self._send(Ended(pack(self._runtime.profile(self._job.command))))


def _flush_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):  # The program may have closed or replaced it.
            stream.flush()
