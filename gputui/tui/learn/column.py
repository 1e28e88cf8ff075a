"""The lesson's side of the screen: its page, over its goals."""

from textual.containers import Vertical
from textual.content import Content

from gputui.course.format.labels import label
from gputui.course.learning.checklist import items_of
from gputui.course.learning.workspace import LANGUAGE_NAMES, Workspace
from gputui.files.source import Source
from gputui.files.text import one_line
from gputui.problem import Problem, Refusal
from gputui.tui.learn.attempt import Attempt
from gputui.tui.learn.checklist import Checklist
from gputui.tui.learn.dialogs import progress_bar
from gputui.tui.learn.page import Page, cards_of
from gputui.tui.notices import complain


class LessonColumn(Vertical):
    def __init__(self, workspace: Workspace) -> None:
        self.page, self.checklist = Page(), Checklist()
        super().__init__(self.page, self.checklist)
        self._workspace = workspace
        self._told: Problem | None = None

    async def show_page(self, attempt: Attempt, turn_to: str | None = None) -> None:
        workspace, lesson = self._workspace, attempt.lesson
        parts = (
            label("Lesson {number}", number=workspace.number(lesson)),
            lesson.chapter,
            LANGUAGE_NAMES[workspace.language_of(lesson)],
        )
        self.page.border_title = Content(one_line(" · ".join(filter(None, parts))))
        self.page.border_subtitle = progress_bar(workspace, 14)
        try:
            await self.page.show(cards_of(workspace, attempt), turn_to)
        except Refusal as refusal:
            complain(self, refusal.problem)
        if (trouble := workspace.progress.trouble) and trouble != self._told:
            self._told = trouble
            complain(self, trouble)

    def show_goals(self, attempt: Attempt, buffer: Source, checking: bool) -> None:
        verdict = attempt.verdict
        if checking:
            note = label("checking…")
        elif verdict is None:
            note = label("ctrl+s checks them")
        elif buffer.text != attempt.checked.text:
            note = label("edited: ctrl+s checks again")
        else:
            note = label("ctrl+n goes on") if verdict.passed else label("alt+h gives a hint")
        self.checklist.show(items_of(attempt.lesson, verdict), verdict, note)
