"""Tells the user how a long launch is getting on."""

from collections.abc import Callable
from time import monotonic

from gputui.executor.plan import Plan
from gputui.problem import Place

QUIET_SECONDS, REPORT_SECONDS = 1.0, 0.2
Reporter = Callable[[str, int, int, float, Place | None], None]
"""Takes the kernel's name, the blocks done and in all, the seconds so far, and a line that is executing."""


class ProgressReports:
    def __init__(self, plan: Plan, report: Reporter, executing: Callable[[], Place | None]) -> None:
        self._plan, self._report, self._executing = plan, report, executing
        self._began, self._reported = monotonic(), 0.0

    def tick(self) -> None:
        plan, seconds = self._plan, monotonic() - self._began
        if seconds >= max(QUIET_SECONDS, self._reported + REPORT_SECONDS):
            self._reported, done = seconds, min(plan.launch.blocks_done, plan.running - 1)
            self._report(plan.kernel.name, done, plan.running, seconds, self._executing())

    def close(self) -> None:
        if self._reported:
            plan = self._plan
            self._report(plan.kernel.name, plan.running, plan.running, monotonic() - self._began, None)
