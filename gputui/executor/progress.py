"""Tells the user how a long launch, or a long row of them, is getting on."""

from collections.abc import Callable
from time import monotonic

from gputui.executor.plan import Plan
from gputui.problem import Place

QUIET_SECONDS, REPORT_SECONDS = 1.0, 0.2
QUIET_PROGRAM_SECONDS = 2.0
Reporter = Callable[[str, int, int, float, Place | None, bool, int, float], None]
"""Takes the fields of a `Progress`."""


class ProgressReports:
    def __init__(self, report: Reporter, executing: Callable[[], Place | None]) -> None:
        self._report, self._executing = report, executing
        self._launches, self._first, self._began, self._reported = 0, 0.0, 0.0, 0.0
        self._plan: Plan | None = None
        self._is_shown = False

    @property
    def seconds(self) -> float:
        """Of the current launch."""
        return monotonic() - self._began

    def begin(self, plan: Plan) -> None:
        self._plan = plan
        self.note_launch(plan.kernel.name)

    def note_launch(self, name: str) -> None:
        self._launches, self._began = self._launches + 1, monotonic()
        self._first = self._first or self._began
        if self._began - self._first >= QUIET_PROGRAM_SECONDS and self._launches > 2:
            self._show(name, 0, 1, None)

    def tick(self) -> None:
        if (plan := self._plan) and self.seconds >= QUIET_SECONDS:
            self._is_shown = True
            self._show(
                plan.kernel.name, min(plan.launch.blocks_done, plan.running - 1), plan.running, self._executing()
            )

    def close(self) -> None:
        """Only a long launch's line is taken away. That of a row stays, until the program prints or ends."""
        if self._is_shown and (plan := self._plan):
            self._is_shown = False
            self._report(plan.kernel.name, plan.running, plan.running, self.seconds, None, True, self._launches, 0)

    def _show(self, name: str, done: int, blocks: int, place: Place | None) -> None:
        if (now := monotonic()) >= self._reported + REPORT_SECONDS:
            self._reported = now
            self._report(name, done, blocks, self.seconds, place, True, self._launches, now - self._first)
