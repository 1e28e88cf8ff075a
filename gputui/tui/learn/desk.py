"""The bench with a lesson beside it: saving checks the goals, and the learner moves from lesson to lesson."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult, SystemCommand
from textual.binding import BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.content import Content
from textual.events import DescendantFocus, Resize

from gputui.course.checking.verdict import Verdict
from gputui.course.format import Language, Lesson
from gputui.course.format.goals import Prints
from gputui.course.learning.checklist import headline, items_of
from gputui.course.learning.workspace import COPIES, LANGUAGE_NAMES, Workspace
from gputui.files.source import Source
from gputui.files.text import one_line, printable
from gputui.problem import Problem, Refusal
from gputui.tui.bench import SIDE_BY_SIDE, Bench
from gputui.tui.editor import EditorPane
from gputui.tui.editor.dialogs import Question
from gputui.tui.keys import bindings
from gputui.tui.learn.checklist import Checklist
from gputui.tui.learn.dialogs import SKIPPED, LessonPicker, PredictionDialog, progress_bar
from gputui.tui.learn.keys import HELP, LESSON_ACTIONS
from gputui.tui.learn.marker import Marker
from gputui.tui.learn.page import Page, cards_of
from gputui.tui.lines import shares_by_line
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
    OFFERS_REAL_GPU = False  # Lessons are about the model's counters.

    def __init__(self, workspace: Workspace, lesson: Lesson, source: Source, settings: Settings) -> None:
        super().__init__(source, settings)
        self.workspace, self.lesson = workspace, lesson
        self.page, self.checklist = Page(), Checklist()
        self.column = Vertical(self.page, self.checklist, id="column")
        self.marker = Marker(self.app, self._hear_verdict)
        self.verdict: Verdict | None = None
        self._checked = source
        self._has_run = self._asked = self._submitted = False
        self._unseen = False
        self._told: Problem | None = None

    def compose(self) -> ComposeResult:
        yield self.toolbar
        yield Horizontal(self.column, Container(self.editor, self.deck, id="halves"), id="room")
        yield self.checklist.brief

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
        self.set_class(reading := self.column.has_focus_within, "reading")
        if not reading and self._unseen:  # While it had no height, the editor put the cursor's line at its very top.
            self._unseen = False
            self.call_after_refresh(self.editor.area.scroll_cursor_visible, center=True)

    def commands(self) -> Iterator[SystemCommand]:
        for action in LESSON_ACTIONS:
            purpose = f"{action.purpose} ({action.spelt_keys})"
            yield SystemCommand(action.title, purpose, partial(self.run_action, action.name))
        yield from (command for command in super().commands() if not command.title.startswith(OTHER_FILES))

    def help(self) -> tuple[str, str]:
        return super().help() if self.has_class("in-deck") else ("Lessons", HELP)

    # Moving about

    def action_turn(self) -> None:
        (self.editor if self.has_class("reading") else self.page).focus()

    def action_go(self, step: int) -> None:
        if lesson := self.workspace.neighbour(self.lesson, step):
            self._leave_for(lesson)
        else:
            self.notify(f"This is the {'last' if step > 0 else 'first'} lesson.")

    def action_choose_lesson(self) -> None:
        self.workspace.progress.refresh()
        self.app.push_screen(LessonPicker(self.workspace, self.lesson), self._leave_for)

    def action_switch_language(self) -> None:
        language = self.workspace.language_of(self.lesson)
        if others := [each for each in self.lesson.languages if each != language]:
            self._leave_for(self.lesson, others[0])
        else:
            self.notify(f"This lesson comes only in {LANGUAGE_NAMES[language]}.")

    def action_reset(self) -> None:
        def reset() -> None:
            try:
                if copy := self.workspace.reset(self.lesson):
                    self.notify(printable(f"Your program is kept as {copy}"), timeout=10, markup=False)
            except Refusal as refusal:
                self._complain(refusal.problem)
            else:
                self._open(self.lesson)

        def answered(answer: str | None) -> None:
            if answer and (not self.editor.modified or self.editor.save()):  # Unsaved edits belong in the copy.
                reset()

        question = f"Start {self.workspace.path(self.lesson).name} again? A copy of yours goes to the folder {COPIES}."
        self.app.push_screen(Question(question, "Reset"), answered)

    def _leave_for(self, lesson: Lesson | None, language: Language | None = None) -> None:
        if lesson:
            self.editor.once_saved(partial(self._open, lesson, language))

    def _open(self, lesson: Lesson, language: Language | None = None) -> None:
        before, self.workspace.language = self.workspace.language, language or self.workspace.language
        try:
            device, source = lesson.gpu(), self.workspace.begin(lesson)
        except Refusal as refusal:
            self.workspace.language = before
            self._complain(refusal.problem)
            return
        self.marker.cancel()
        self.lesson, self.verdict, self._checked = lesson, None, source
        self.settings, self.arguments = Settings(device=device), ()
        self._has_run = self._asked = self._submitted = False
        self.editor.open(source)
        self.call_after_refresh(self._greet)

    async def _greet(self) -> None:
        self.home = self.lesson.pane.capitalize()
        self.set_class(any(isinstance(goal, Prints) for goal in self.lesson.goals), "prints")
        rows = enumerate(self.editor.source.text.split("\n"), 1)
        self.editor.go_to(next((number for number, row in rows if "TODO" in row), 1))
        self.page.focus()
        if self.state == "idle":
            self._enter("idle", "F5 runs · F2 edits")
        await self._show("text")
        await self.deck.reveal(self.home)
        self._unseen = self.has_class("narrow")
        try:
            if not self.workspace.is_untouched(self.lesson, self._checked):  # A starter waits for the prediction.
                self._mark(self._checked)
        except Refusal as refusal:
            self._complain(refusal.problem)

    # Predicting, running and checking

    def _after_prediction(self, proceed: Callable[[], None]) -> None:
        def answered(choice: int | None) -> None:
            if choice is not None:
                self._asked = True
                if choice != SKIPPED:
                    self.workspace.predict(self.lesson, choice)
                proceed()

        record = self.workspace.record(self.lesson)
        if self._asked or record.predicted is not None or record.passed or not self.lesson.prediction:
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
        first = self._afterwards == "show" and not self._has_run
        await super()._finish(finished, job)
        if first:
            self._has_run = True
            guess, prediction = self.workspace.record(self.lesson).predicted, self.lesson.prediction
            await self._show("prediction" if self._asked else None)
            if self._asked and prediction and guess is not None and self.has_class("narrow"):
                self.notify(
                    f"{'You predicted it' if guess == prediction.answer else 'Not what you predicted'}. F2 shows why."
                )

    def action_submit(self) -> None:
        self._submitted = True
        self.editor.save()

    @on(EditorPane.Saved)
    def _check_saved(self) -> None:
        """Not a save made on the way to another lesson."""
        if self._submitted:
            self._submitted = False
            self._after_prediction(partial(self._mark, self.editor.source))

    def on_editor_pane_reloaded(self, reloaded: EditorPane.Reloaded) -> None:
        reloaded.prevent_default()  # The bench would run it, and a check says more.
        self._mark(self.editor.source)

    def on_text_area_changed(self) -> None:
        if self.verdict:
            self._show_goals()

    def _mark(self, source: Source) -> None:
        if source.path == str(self.workspace.path(self.lesson)):  # A recovered draft may be of any file.
            self.marker.start(self.lesson, source, self.workspace.course.seed)
            self._show_goals()

    async def _hear_verdict(self, verdict: Verdict, source: Source) -> None:
        language = self.workspace.language_of(self.lesson)
        newly = verdict.passed and language not in self.workspace.record(self.lesson).passed
        self.verdict, self._checked = verdict, source
        if newly:
            self.workspace.note_pass(self.lesson, language)
        if self.state == "idle":
            await self._show_in_panes(verdict, source)
        first, self._has_run = self._asked and not self._has_run, True
        if newly and self.has_class("narrow") and not self.editor.modified:
            self.page.focus()
        await self._show("takeaway" if newly else "prediction" if first else None)

    async def _show_in_panes(self, verdict: Verdict, source: Source) -> None:
        self._ran = source
        self._clear()
        self.deck.output.write(verdict.output)
        self._show_problems(verdict.problems, checked=verdict.outcome == "checked")
        if verdict.profile and (verdict.profile.launches or verdict.profile.copies):
            self.show_report(Report(verdict.profile, source))
        entry = self.lesson.entry
        size = f" · panes: the check at size {entry.large}" if entry and entry.large and verdict.profile else ""
        self._enter("idle", f"Goals: {headline(verdict)}{size}")
        failed = any(problem.severity == "error" for problem in verdict.problems)
        if failed or self.deck.current in ("Problems", "Stepper"):
            await self.deck.reveal("Problems" if failed else self.home)

    async def action_hint(self) -> None:
        if len(self.workspace.hints(self.lesson)) < len(self.lesson.hints):
            self.workspace.take_hint(self.lesson)
        else:
            self.notify("There are no more hints." if self.lesson.hints else "This lesson has no hints.")
        if self.has_class("narrow") or self.has_class("full"):
            self.page.focus()
        await self._show("hint")

    # Showing

    def show_report(self, report: Report) -> None:
        """Until the cursor moves, the panes look at the costliest line: the `TODO` often has nothing to draw."""
        super().show_report(report)
        if shares := shares_by_line(report.profile, report.source):
            self.deck.follow_cursor(max(shares, key=shares.__getitem__))

    async def _show(self, turn_to: str | None = None) -> None:
        workspace, lesson = self.workspace, self.lesson
        parts = (f"Lesson {workspace.number(lesson)}", lesson.chapter, LANGUAGE_NAMES[workspace.language_of(lesson)])
        self.page.border_title = Content(one_line(" · ".join(filter(None, parts))))
        self.page.border_subtitle = progress_bar(workspace, 14)
        self._show_goals()
        try:
            await self.page.show(cards_of(workspace, lesson, self._has_run), turn_to)
        except Refusal as refusal:
            self._complain(refusal.problem)
        if (trouble := workspace.progress.trouble) and trouble != self._told:
            self._told = trouble
            self._complain(trouble)

    def _show_goals(self) -> None:
        if self.marker.busy:
            note = "checking…"
        elif self.verdict is None:
            note = "ctrl+s checks them"
        elif self.editor.source.text != self._checked.text:
            note = "edited: ctrl+s checks again"
        else:
            note = "ctrl+n goes on" if self.verdict.passed else "alt+h gives a hint"
        self.checklist.show(items_of(self.lesson, self.verdict), self.verdict, note)

    def _complain(self, problem: Problem) -> None:
        self.notify(printable(f"{problem.message} {problem.advice}"), severity="error", timeout=20, markup=False)
