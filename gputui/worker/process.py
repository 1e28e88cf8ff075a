"""Starts a worker. This imports little, so that the child can load its front end while the parent loads the rest."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Self

from gputui.worker import languages
from gputui.worker.guard import kill_all, tree_of
from gputui.worker.languages import Language
from gputui.worker.pipes import hand_over

if TYPE_CHECKING:
    from psutil import Process

PYTHON = (sys.executable, "-P")
"""With -P, a student's own `random.py` in the current folder cannot stand in for a module that we import."""

if sys.platform == "win32":
    DETACHED: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
else:
    DETACHED: dict[str, Any] = {"start_new_session": True}


class Worker:
    """A child process that loads a front end, then waits for its one job.

    It shares this process's terminal and streams, unless `captured`: then it writes to `output`, and reads nothing
    unless it is `fed` through `process.stdin`.
    """

    def __init__(self, language: Language, captured: bool = False, on_gpu: bool = False, fed: bool = False) -> None:
        child_requests, requests = os.pipe()
        self.events, child_events = os.pipe()
        self.tracebacks, child_tracebacks = os.pipe()
        child_ends = [child_requests, child_events, child_tracebacks]
        numbers, options = hand_over(child_ends)
        self._doomed: list[Process] = []
        self.output: int | None = None
        if captured:
            self.output, child_output = os.pipe()
            child_ends = [*child_ends, child_output]
            environment = os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8:replace"}
            options |= DETACHED | {"stdout": child_output, "stderr": child_output, "env": environment}
            options |= {"stdin": subprocess.PIPE if fed else subprocess.DEVNULL}
        self.requests = open(requests, "wb")  # noqa: SIM115 (closed by `close`)
        front_end = "gpu" if on_gpu else language.front_end
        with _interrupts_held():
            self.process = subprocess.Popen([*PYTHON, "-m", "gputui.worker", front_end, *map(str, numbers)], **options)
        for descriptor in child_ends:
            os.close(descriptor)
        self._guard = guard_of(self.process.pid)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def note_descendants(self) -> None:
        """Marks them for `kill`: once the worker has exited, nothing links them to it."""
        if self.process.returncode is None:
            self._doomed += tree_of(self.process.pid)

    def kill(self) -> None:
        self.note_descendants()
        kill_all(self._doomed)
        if sys.platform != "win32" and self.output is not None:
            with suppress(OSError):  # Its process group also holds the children whose own parents have gone.
                os.killpg(self.process.pid, signal.SIGKILL)

    def dismiss(self) -> None:
        """Closes a worker that never got a job, and so has nobody reading its pipes."""
        self.close()
        for descriptor in filter(None, (self.events, self.tracebacks, self.output)):
            os.close(descriptor)

    def close(self) -> None:
        self.kill()
        self.process.wait()
        self._guard.kill()
        self._guard.communicate()
        for pipe in filter(None, (self.requests, self.process.stdin)):
            with suppress(OSError):
                pipe.close()


def guard_of(pid: int) -> "subprocess.Popen[bytes]":
    """It ends that process and its descendants if this one dies."""
    command, silent = [*PYTHON, "-m", "gputui.worker.guard", str(pid)], subprocess.DEVNULL
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=silent, stderr=silent, **DETACHED)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A child inherits this, so that ctrl+c cannot cut its start short."""
    if sys.platform == "win32":
        yield
    else:
        usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def worker_for(path: str, on_gpu: bool = False) -> Worker:
    """Goes by the name alone, so that the worker can start before the file is read and checked."""
    return Worker(languages.language_named(path) or languages.PYTHON, on_gpu=on_gpu)
