"""Runs one job at a time in a worker process, and hands its events to the screen's thread."""

import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import CancelledError
from contextlib import suppress

from textual.app import App

from gputui.profile.stepping import Resume, Seek
from gputui.worker.languages import Language
from gputui.worker.messages import Event, Finished, Job
from gputui.worker.process import Worker
from gputui.worker.program import language_of
from gputui.worker.run import Run


class Runner:
    def __init__(self, app: App[object], on_event: Callable[[Event, Job], Awaitable[None]]) -> None:
        self._app = app
        self._on_event = on_event
        self._current: tuple[Worker, Run] | None = None
        self._spare: tuple[Language, Worker] | None = None

    @property
    def running(self) -> bool:
        return self._current is not None

    @property
    def on_gpu(self) -> bool:
        return self._current is not None and self._current[1].job.on_gpu

    def warm_up(self, path: str) -> None:
        """Has a worker of this file's language loaded and waiting, so that the next run starts at once."""
        self._spare = language_of(path), self._worker_for(path)

    def start(self, job: Job) -> None:
        path = job.source.path
        worker = Worker(language_of(path), captured=True, on_gpu=True) if job.on_gpu else self._worker_for(path)
        self._current = worker, (run := Run(worker, job))
        threading.Thread(target=self._follow, args=(run,), daemon=True).start()

    def send(self, request: Seek | Resume) -> None:
        if self._current:
            self._current[1].send(request)

    def stop(self) -> None:
        if self._current:
            self._current[1].stop()

    def kill(self) -> None:
        if self._current:
            self._current[0].kill()
            self._current = None
        self._dismiss_spare()

    def _worker_for(self, path: str) -> Worker:
        language = language_of(path)
        if self._spare and self._spare[0] is language and self._spare[1].process.poll() is None:
            worker, self._spare = self._spare[1], None
            return worker
        self._dismiss_spare()
        return Worker(language, captured=True)

    def _dismiss_spare(self) -> None:
        if self._spare:
            self._spare[1].dismiss()
            self._spare = None

    def _follow(self, run: Run) -> None:
        deliver: Callable[[Event, Job], Awaitable[None] | None] = self._deliver
        for event in run:
            if not self.running:  # It was killed, and nobody is left to tell.
                continue
            with suppress(RuntimeError, CancelledError):  # The app has quit.
                # Waiting for each event to be shown keeps a flood of output from piling up ahead of the keyboard.
                self._app.call_from_thread(deliver, event, run.job)

    async def _deliver(self, event: Event, job: Job) -> None:
        if isinstance(event, Finished):
            self._current = None
        await self._on_event(event, job)
