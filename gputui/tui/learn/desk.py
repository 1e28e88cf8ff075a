"""The bench with a lesson beside it: a run waits for a prediction, and a save checks the goals."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult, SystemCommand
from textual.binding import BindingType
from textual.containers import Container, Horizontal
from textual.events import DescendantFocus, Resize

from gputui.course.checking.verdict import Verdict
from gputui.course.format import Lesson
from gputui.course.format.goals import Prints
from gputui.course.learning.checklist import headline
from gputui.course.learning.workspace import Workspace
from gputui.device.spec import Device
from gputui.files.source import Source
from gputui.problem import Refusal
from gputui.tui.bench.arrangement import SIDE_BY_SIDE
from gputui.tui.bench.bench import Bench
from gputui.tui.bench.results import OF_THE_LATEST_RUN
from gputui.tui.editor import EditorPane
from gputui.tui.keys import bindings, commands
from gputui.tui.learn.attempt import Attempt
from gputui.tui.learn.column import Column
from gputui.tui.learn.dialogs import SKIPPED, PredictionDialog
from gputui.tui.learn.guide import Guide
from gputui.tui.learn.keys import HELP, LESSON_ACTIONS
from gputui.tui.learn.marker import Marker
from gputui.tui.notices import complain
from gputui.tui.panes.pane import Report
from gputui.worker.messages import Finished, Job, Settings

COLUMN = 65
"""Holds a drawing of 58 cells, as in learn.tcss."""
COLUMN_BESIDE = 135
"""With fewer columns, the lesson and the program take turns."""
OUTPUT_BELOW = 40
"""With fewer rows, the output is one more tab."""
OTHER_FILES = ("Save", "Open", "Samples")
"""How the editor's commands begin that a lesson has no use for."""


class Desk(Bench):
    BINDINGS: ClassVar[list[BindingType]] = bindings(LESSON_ACTIONS)
    GREETING = "F5 runs · F2 edits"
    OFFERS_REAL_GPU = False  # Lessons are about the model's counters.
    OPENS_AT_COSTLIEST_LINE = True  # The cursor is on the TODO, which often has nothing to draw.

    def __init__(self, workspace: Workspace, lesson: Lesson, source: Source, settings: Settings) -> None:
        super().__init__(source, settings)
        self.workspace, self.attempt = workspace, Attempt(lesson, source)
        self.column = Column(workspace)
        self.guide = Guide(workspace, self.editor, self._arrive)
        self.marker = Marker(self.app, self._hear_verdict)

    @property
    def lesson(self) -> Lesson:
        return self.attempt.lesson

    def compose(self) -> ComposeResult:
        yield self.toolbar
        yield Horizontal(self.column, Container(self.editor, self.deck, id="halves"), id="room")
        yield self.column.checklist.brief

    def on_mount(self) -> None:
        self.call_after_refresh(self._greet)

    def on_unmount(self) -> None:
        self.marker.cancel()

    def on_resize(self, resize: Resize) -> None:
        resize.prevent_default()
        self.set_class(narrow := resize.size.width < COLUMN_BESIDE, "narrow")
        self.set_class(stacked := narrow or resize.size.width - COLUMN < SIDE_BY_SIDE, "stacked")
        self.set_class(tall := stacked and not narrow and resize.size.height >= OUTPUT_BELOW, "tall")
        self.call_after_refresh(self.deck.set_compact, stacked and not tall)

    def on_descendant_focus(self, focus: DescendantFocus) -> None:
        was_hidden = self.has_class("reading", "narrow")
        self.set_class(reading := self.column.has_focus_within, "reading")
        if was_hidden and not reading:  # While it had no height, the editor put the cursor's line at its very top.
            self.call_after_refresh(self.editor.area.scroll_cursor_visible, center=True)

    def commands(self) -> Iterator[SystemCommand]:
        yield from commands(LESSON_ACTIONS, self)
        yield from (command for command in super().commands() if not command.title.startswith(OTHER_FILES))

    def help(self) -> tuple[str, str]:
        return super().help() if self.has_class("in-deck") else ("Lessons", HELP)

    # Moving about

    def action_turn(self) -> None:
        (self.editor if self.has_class("reading") else self.column.page).focus()

    def action_go(self, step: int) -> None:
        self.guide.step(self.lesson, step)

    def action_choose_lesson(self) -> None:
        self.guide.offer_lessons(self.lesson)

    def action_switch_language(self) -> None:
        self.guide.switch_language(self.lesson)

    def action_reset(self) -> None:
        self.guide.offer_reset(self.lesson)

    def _arrive(self, lesson: Lesson, source: Source, device: Device) -> None:
        self.marker.cancel()
        self.attempt, self.settings, self.arguments = Attempt(lesson, source), Settings(device=device), ()
        self.editor.open(source)
        self.call_after_refresh(self._greet)

    async def _greet(self) -> None:
        self.home = self.lesson.pane.capitalize()
        self.set_class(any(isinstance(goal, Prints) for goal in self.lesson.goals), "prints")
        rows = enumerate(self.editor.source.text.split("\n"), 1)
        self.editor.go_to(next((number for number, row in rows if "TODO" in row), 1))
        self.column.page.focus()
        await self._show("text")
        await self.deck.reveal(self.home)
        try:
            if not self.workspace.is_untouched(
                self.lesson, self.attempt.checked
            ):  # A starter waits for the prediction.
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

    def _start(self, settings: Settings, status: str) -> None:
        start = super()._start

        def run() -> None:
            if self.has_class("reading"):
                self.editor.focus()
            start(settings, status)

        self._after_prediction(run)

    async def _finish(self, finished: Finished, job: Job) -> None:
        first = self._afterwards == "show" and not self.attempt.has_run
        await super()._finish(finished, job)
        if first:
            self.attempt.has_run = True
            guess, prediction = self.workspace.record(self.lesson).predicted, self.lesson.prediction
            await self._show("prediction" if self.attempt.asked else None)
            if self.attempt.asked and prediction and guess is not None and self.has_class("narrow"):
                self.notify(
                    f"{'You predicted it' if guess == prediction.answer else 'Not what you predicted'}. F2 shows why."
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

    def on_editor_pane_reloaded(self, reloaded: EditorPane.Reloaded) -> None:
        reloaded.prevent_default()  # The bench would run it, and a check says more.
        self._mark(self.editor.source)

    def on_text_area_changed(self) -> None:
        if self.attempt.verdict:
            self._show_goals()

    def _mark(self, source: Source) -> None:
        if source.path == str(self.workspace.path(self.lesson)):  # A recovered draft may be of any file.
            self.marker.start(self.lesson, source, self.workspace.course.seed)
            self._show_goals()

    async def _hear_verdict(self, verdict: Verdict, source: Source) -> None:
        language = self.workspace.language_of(self.lesson)
        newly = verdict.passed and language not in self.workspace.record(self.lesson).passed
        self.attempt.verdict, self.attempt.checked = verdict, source
        if newly:
            self.workspace.note_pass(self.lesson, language)
        if self.state == "idle":
            await self._show_in_panes(verdict, source)
        first, self.attempt.has_run = self.attempt.asked and not self.attempt.has_run, True
        if newly and self.has_class("narrow") and not self.editor.modified:
            self.column.page.focus()
        await self._show("takeaway" if newly else "prediction" if first else None)

    async def _show_in_panes(self, verdict: Verdict, source: Source) -> None:
        self.results.begin(source)
        self.deck.output.write(verdict.output)
        self.results.show_problems(verdict.problems, checked=verdict.outcome == "checked")
        if verdict.profile and (verdict.profile.launches or verdict.profile.copies):
            self.results.show_report(Report(verdict.profile, source), self.OPENS_AT_COSTLIEST_LINE)
        entry = self.lesson.entry
        size = f" · panes: the check at size {entry.large}" if entry and entry.large and verdict.profile else ""
        self._enter("idle", f"Goals: {headline(verdict)}{size}")
        failed = any(problem.severity == "error" for problem in verdict.problems)
        if failed or self.deck.current in OF_THE_LATEST_RUN:
            await self.deck.reveal("Problems" if failed else self.home)

    async def action_hint(self) -> None:
        if len(self.workspace.hints(self.lesson)) < len(self.lesson.hints):
            self.workspace.take_hint(self.lesson)
        else:
            self.notify("There are no more hints." if self.lesson.hints else "This lesson has no hints.")
        if self.has_class("narrow") or self.has_class("full"):
            self.column.page.focus()
        await self._show("hint")

    async def _show(self, turn_to: str | None) -> None:
        self._show_goals()
        await self.column.show_page(self.attempt, turn_to)

    def _show_goals(self) -> None:
        self.column.show_goals(self.attempt, self.editor.source, self.marker.busy)
