"""Checks a lesson in the background. Only the newest check is heard of."""

import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import CancelledError
from contextlib import suppress

from textual.app import App

from gputui.course.checking.verdict import Verdict
from gputui.course.format import Lesson
from gputui.course.format.goals import written_in
from gputui.files.source import Source
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal
from gputui.worker.resource_errors import failure_problem


class BackgroundCheck:
    def __init__(
        self, app: App[object], on_verdict: Callable[[Verdict, Source, float | None], Awaitable[None]]
    ) -> None:
        self._app, self._on_verdict = app, on_verdict
        self._cancel: threading.Event | None = None

    @property
    def busy(self) -> bool:
        return self._cancel is not None

    def start(self, lesson: Lesson, source: Source, seed: int) -> None:
        self.cancel()
        self._cancel = threading.Event()
        # Not a daemon: on quitting, a cancelled check must still end its processes.
        threading.Thread(target=self._check, args=(lesson, source, seed, self._cancel)).start()

    def cancel(self) -> None:
        if self._cancel:
            self._cancel.set()
            self._cancel = None

    def _check(self, lesson: Lesson, source: Source, seed: int, cancel: threading.Event) -> None:
        from gputui.course.checking.check import check  # The first frame does without it.
        from gputui.course.checking.reference import time_before

        async def deliver() -> None:
            if not cancel.is_set():
                self._cancel = None
                await self._on_verdict(verdict, source, before_us)

        callback: Callable[[], Awaitable[None] | None] = deliver
        before_us = None
        try:
            if (verdict := check(lesson, source, seed, cancel=cancel)).passed:
                before_us = time_before(lesson, written_in(source.path), seed, cancel)
        except Refusal as refusal:  # The lesson itself is at fault.
            verdict = Verdict([], "did-not-run", [refusal.problem])
        except OSError as error:
            message = f"The check could not be made: {error.strerror or error}."
            advice = "Is the disk full? Correct that, and press ctrl+s."
            verdict = Verdict([], "did-not-run", [Problem(Kind.CANNOT_CHECK, message, advice)])
        except Exception as error:  # Or the goals would say "checking" for ever.
            verdict = Verdict([], "did-not-run", [failure_problem(error)])
        if not cancel.is_set():
            with suppress(RuntimeError, CancelledError):  # The app has quit.
                self._app.call_from_thread(callback)
