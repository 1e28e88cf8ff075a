"""The workbench with a lesson beside it: a run waits for a prediction, and a save checks the goals."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import ClassVar

from msgspec.structs import replace
from textual import on
from textual.app import SystemCommand
from textual.binding import BindingType
from textual.containers import Vertical

from gputui.course.checking.verdict import Verdict
from gputui.course.format import Lesson
from gputui.course.format.entry import size_in_words
from gputui.course.format.goals import Prints
from gputui.course.format.labels import label
from gputui.course.learning.checklist import headline
from gputui.course.learning.workspace import Workspace
from gputui.device.spec import Device
from gputui.files.source import Source
from gputui.problem import Refusal
from gputui.tui.bench.dialogs import Invocation
from gputui.tui.bench.program import Mode
from gputui.tui.bench.split import Sidebar
from gputui.tui.bench.view import WorkbenchView
from gputui.tui.editor import EditorPane
from gputui.tui.keys import Tab, bindings, commands
from gputui.tui.learn.attempt import Attempt
from gputui.tui.learn.checker import BackgroundCheck
from gputui.tui.learn.column import LessonColumn
from gputui.tui.learn.dialogs import SKIPPED, PredictionDialog
from gputui.tui.learn.keys import HELP, LESSON_ACTIONS
from gputui.tui.learn.navigator import LessonNavigator
from gputui.tui.notices import complain
from gputui.worker.messages import Settings


class LessonView(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = bindings(LESSON_ACTIONS)

    def __init__(self, workspace: Workspace, lesson: Lesson, source: Source, settings: Settings) -> None:
        self.workspace, self.attempt = workspace, Attempt(lesson, source)
        self.column = LessonColumn(workspace)
        mode = Mode(
            Sidebar(self.column, self.column.checklist.brief),
            greeting=label("F5 runs · F2 edits"),
            is_the_users_own=False,  # Lessons are about the model's counters.
            opens_at_costliest_line=True,  # The cursor is on the TODO, which often has nothing to draw.
            runs_on_reload=False,  # A check says more.
            before_run=self._before_run,
        )
        self.bench = WorkbenchView(source, settings, (), mode)
        super().__init__(self.bench)
        self.editor, self._split = self.bench.editor, self.bench.split
        self.navigator = LessonNavigator(workspace, self.editor, self._arrive)
        self.checker = BackgroundCheck(self.app, self._hear_verdict)

    @property
    def lesson(self) -> Lesson:
        return self.attempt.lesson

    def on_mount(self) -> None:
        self.call_after_refresh(self._greet)

    def on_unmount(self) -> None:
        self.checker.cancel()

    def commands(self) -> Iterator[SystemCommand]:
        yield from commands(LESSON_ACTIONS, self)
        yield from self.bench.commands(other_files=False)

    def help(self) -> tuple[str, str]:
        return self._split.help() or ("Lessons", HELP)

    # Moving about

    def action_turn(self) -> None:
        (self.editor if self._split.has_class("reading") else self.column.page).focus()

    def action_go(self, step: int) -> None:
        self.navigator.step(self.lesson, step)

    def action_choose_lesson(self) -> None:
        self.navigator.offer_lessons(self.lesson)

    def action_switch_language(self) -> None:
        self.navigator.switch_language(self.lesson)

    def action_reset(self) -> None:
        self.navigator.offer_reset(self.lesson)

    def _arrive(self, lesson: Lesson, source: Source, device: Device) -> None:
        self.checker.cancel()
        self.attempt = Attempt(lesson, source)
        setup = self.bench.setup
        setup.settings, setup.invocation = replace(setup.settings, device=device), Invocation()
        self.editor.open(source)
        self.call_after_refresh(self._greet)

    async def _greet(self) -> None:
        self.bench.home = Tab[self.lesson.pane.upper()]
        self._split.set_class(any(isinstance(goal, Prints) for goal in self.lesson.goals), "prints")
        rows = enumerate(self.editor.source.text.split("\n"), 1)
        self.editor.go_to(next((number for number, row in rows if "TODO" in row), 1))
        self.column.page.focus()
        await self._show("text")
        await self.bench.panes.reveal(self.bench.home)
        try:
            # A starter waits for the prediction.
            if not self.workspace.is_untouched(self.lesson, self.attempt.checked):
                self._mark(self.attempt.checked)
        except Refusal as refusal:
            complain(self, refusal.problem)

    # Predicting, running and checking

    def _after_prediction(self, proceed: Callable[[], None]) -> None:
        def answered(choice: int | None) -> None:
            if choice is not None:
                self.attempt.asked = True
                if choice != SKIPPED:
                    self.workspace.predict(self.lesson, choice)
                proceed()

        record = self.workspace.record(self.lesson)
        if self.attempt.asked or record.predicted is not None or record.passed or not self.lesson.prediction:
            proceed()
        elif self.screen.is_active:
            self.app.push_screen(PredictionDialog(self.lesson.prediction), answered)

    def _before_run(self, start: Callable[[], None]) -> None:
        def run() -> None:
            if self._split.has_class("reading"):
                self.editor.focus()
            start()

        self._after_prediction(run)

    @on(WorkbenchView.RunEnded)
    async def _reveal_prediction(self) -> None:
        if not self.attempt.has_run:
            self.attempt.has_run = True
            guess, prediction = self.workspace.record(self.lesson).predicted, self.lesson.prediction
            await self._show("prediction" if self.attempt.asked else None)
            if self.attempt.asked and prediction and guess is not None and self._split.has_class("narrow"):
                is_right = guess == prediction.answer
                self.notify(
                    label("You predicted it. F2 shows why.")
                    if is_right
                    else label("Not what you predicted. F2 shows why.")
                )

    def action_submit(self) -> None:
        self.attempt.submitted = True
        self.editor.save()

    @on(EditorPane.Saved)
    def _check_saved(self) -> None:
        """Not a save made on the way to another lesson."""
        if self.attempt.submitted:
            self.attempt.submitted = False
            self._after_prediction(partial(self._mark, self.editor.source))

    @on(EditorPane.Reloaded)
    def _check_reloaded(self) -> None:
        self._mark(self.editor.source)

    def on_text_area_changed(self) -> None:
        if self.attempt.verdict:
            self._show_goals()

    def _mark(self, source: Source) -> None:
        if source.path == str(self.workspace.path(self.lesson)):  # A recovered draft may be of any file.
            self.checker.start(self.lesson, source, self.workspace.course.seed)
            self._show_goals()

    async def _hear_verdict(self, verdict: Verdict, source: Source, before_us: float | None) -> None:
        language = self.workspace.language_of(self.lesson)
        newly = verdict.passed and (language not in self.workspace.record(self.lesson).passed or bool(verdict.medal))
        self.attempt.verdict, self.attempt.checked, self.attempt.before_us = verdict, source, before_us
        if newly:
            self.workspace.note_pass(self.lesson, language, verdict.us, verdict.medal)
        if self.bench.state == "idle":
            entry = self.lesson.entry
            is_shown = entry and entry.large and verdict.profile
            size = (
                label(" · panes: the check at size {size}", size=size_in_words(entry.large))
                if entry and is_shown
                else ""
            )
            await self.bench.show_verdict(verdict, source, f"{label('Goals')}: {headline(verdict)}{size}")
        first, self.attempt.has_run = self.attempt.asked and not self.attempt.has_run, True
        if newly and self._split.has_class("narrow") and not self.editor.modified:
            self.column.page.focus()
        await self._show("takeaway" if newly else "prediction" if first else None)

    async def action_hint(self) -> None:
        if len(self.workspace.hints(self.lesson)) < len(self.lesson.hints):
            self.workspace.take_hint(self.lesson)
        else:
            self.notify(label("There are no more hints.") if self.lesson.hints else label("This lesson has no hints."))
        if self._split.has_class("narrow") or self._split.has_class("full"):
            self.column.page.focus()
        await self._show("hint")

    async def _show(self, turn_to: str | None) -> None:
        self._show_goals()
        await self.column.show_page(self.attempt, turn_to)

    def _show_goals(self) -> None:
        self.column.show_goals(self.attempt, self.editor.source, self.checker.busy)
