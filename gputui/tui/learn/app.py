"""Lesson mode as an app: the workbench, with a desk for its bench."""

from functools import partial
from pathlib import Path

from textual.screen import Screen

from gputui.course.format import Lesson
from gputui.course.learning.workspace import Workspace
from gputui.tui.app import BenchScreen, Workbench
from gputui.tui.learn.desk import Desk
from gputui.tui.learn.keys import FOOTER_ORDER
from gputui.worker.messages import Settings

HERE = Path(__file__).parent


class DeskScreen(BenchScreen):
    FOOTER_ORDER = FOOTER_ORDER


class Classroom(Workbench):
    CSS_PATH = [HERE.parent / "workbench.tcss", HERE / "learn.tcss"]  # type: ignore[assignment]  # noqa: RUF012
    bench: Desk

    def __init__(self, workspace: Workspace, lesson: Lesson) -> None:
        source, settings = workspace.begin(lesson), Settings(device=lesson.gpu())
        super().__init__(source, settings)
        self._make_bench = partial(Desk, workspace, lesson, source, settings)

    def get_default_screen(self) -> Screen[None]:
        return DeskScreen(id="_default")
