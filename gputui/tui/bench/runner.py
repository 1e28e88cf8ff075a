"""Runs one job at a time in a worker process, and hands its events to the screen's thread."""

import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial

from msgspec.structs import replace
from textual.app import App

from gputui.files.source import Source
from gputui.problem import Refusal
from gputui.profile.stepping import Resume, Seek
from gputui.status import FAILED
from gputui.worker.feeding import Feed
from gputui.worker.languages import Language
from gputui.worker.messages import Event, Finished, Job, Output
from gputui.worker.process import Worker
from gputui.worker.program import language_of
from gputui.worker.project import Building, Project
from gputui.worker.run import Run


class Runner:
    def __init__(self, app: App[object], on_event: Callable[[Event, Job], Awaitable[None]]) -> None:
        self._app = app
        self._on_event = on_event
        self._building: Building | None = None
        self._current: tuple[Worker, Run] | None = None
        self._spare: tuple[Language, Worker] | None = None

    @property
    def running(self) -> bool:
        return bool(self._current or self._building)

    @property
    def on_gpu(self) -> bool:
        return self._current is not None and self._current[1].job.on_gpu

    def warm_up(self, path: str) -> None:
        """Has a worker of this file's language loaded and waiting, so that the next run starts at once."""
        self._spare = language_of(path), self._worker_for(path)

    def start(self, job: Job) -> Feed:
        path = job.source.path
        worker = (
            Worker(language_of(path), captured=True, on_gpu=True, fed=True) if job.on_gpu else self._worker_for(path)
        )
        self._current = worker, (run := Run(worker, job))
        threading.Thread(target=self._follow, args=(run,), daemon=True).start()
        assert worker.process.stdin
        return Feed(worker.process.stdin)

    def build(self, project: Project, job: Job, then: Callable[[Job], None]) -> None:
        """`then` is given the job with its executable. If there is none, the job finishes."""
        self._building = Building(project, job.source.path)
        threading.Thread(target=self._follow_build, args=(self._building, job, then), daemon=True).start()

    def send(self, request: Seek | Resume) -> None:
        if self._current:
            self._current[1].send(request)

    def stop(self) -> None:
        if self._building:
            self._building.stop()
        if self._current:
            self._current[1].stop()

    def kill(self) -> None:
        if self._building:
            self._building.stop()
        if self._current:
            self._current[0].kill()
        self._building = self._current = None
        self._dismiss_spare()

    def _worker_for(self, path: str) -> Worker:
        language = language_of(path)
        if self._spare and self._spare[0] is language and self._spare[1].process.poll() is None:
            worker, self._spare = self._spare[1], None
            return worker
        self._dismiss_spare()
        return Worker(language, captured=True, fed=True)

    def _dismiss_spare(self) -> None:
        if self._spare:
            self._spare[1].dismiss()
            self._spare = None

    def _follow(self, run: Run) -> None:
        for event in run:
            self._tell(partial(self._deliver, event, run.job))

    def _follow_build(self, building: Building, job: Job, then: Callable[[Job], None]) -> None:
        async def go_on(status: int) -> None:
            self._building = None
            if status or building.is_stopped:
                await self._deliver(Finished(status, None, "interrupt" if building.is_stopped else None), job)
            else:
                then(replace(job, source=Source(building.executable, "")))

        status = 0
        try:
            for text in building:
                self._tell(partial(self._deliver, Output(text), job))
        except Refusal as refusal:
            status = FAILED
            self._tell(partial(self._deliver, refusal.problem, job))
        self._tell(partial(go_on, status))

    def _tell(self, callback: Callable[[], Awaitable[None] | None]) -> None:
        """Waits until it is shown, which keeps a flood of output from piling up ahead of the keyboard."""
        if self.running:  # Otherwise it was killed, and nobody is left to tell.
            with suppress(RuntimeError, CancelledError):  # The app has quit.
                self._app.call_from_thread(callback)

    async def _deliver(self, event: Event, job: Job) -> None:
        if isinstance(event, Finished):
            self._current = None
        await self._on_event(event, job)
