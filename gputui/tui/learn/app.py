"""Lesson mode as an app: the workbench, inside a lesson's view."""

from dataclasses import replace
from pathlib import Path

from textual.binding import Binding
from textual.screen import Screen

from gputui.course.format import Lesson
from gputui.course.format.labels import label
from gputui.course.learning.workspace import Workspace
from gputui.tui.app import Workbench, WorkbenchScreen
from gputui.tui.learn.keys import FOOTER_ORDER
from gputui.tui.learn.view import LessonView
from gputui.worker.messages import Settings

HERE = Path(__file__).parent


class LessonScreen(WorkbenchScreen):
    FOOTER_ORDER = FOOTER_ORDER

    def worded(self, binding: Binding) -> Binding:
        return replace(binding, description=label(binding.description)) if binding.show else binding


class Classroom(Workbench):
    CSS_PATH = [HERE.parent / "workbench.tcss", HERE / "learn.tcss"]  # type: ignore[assignment]  # noqa: RUF012
    view: LessonView

    def __init__(self, workspace: Workspace, lesson: Lesson) -> None:
        source, settings = workspace.begin(lesson), Settings(device=lesson.gpu(), strict_bounds=True)
        super().__init__(source, settings)
        self._lesson = workspace, lesson, source, settings

    def make_view(self) -> LessonView:
        return LessonView(*self._lesson)

    def get_default_screen(self) -> Screen[None]:
        return LessonScreen(id="_default")
