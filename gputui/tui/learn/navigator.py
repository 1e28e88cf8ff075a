"""Takes the learner from lesson to lesson, and loses nothing that they typed on the way."""

from collections.abc import Callable
from functools import partial

from gputui.course.format import Language, Lesson
from gputui.course.format.labels import label
from gputui.course.learning.workspace import COPIES, LANGUAGE_NAMES, Workspace
from gputui.device.spec import Device
from gputui.files.source import Source
from gputui.problem import Refusal
from gputui.tui.dialogs import Question
from gputui.tui.editor import EditorPane
from gputui.tui.learn.dialogs import LessonPicker
from gputui.tui.notices import complain, say


class LessonNavigator:
    def __init__(
        self, workspace: Workspace, editor: EditorPane, arrive: Callable[[Lesson, Source, Device], None]
    ) -> None:
        self._workspace, self._editor, self._arrive = workspace, editor, arrive

    def step(self, lesson: Lesson, step: int) -> None:
        if neighbour := self._workspace.neighbour(lesson, step):
            self._leave_for(neighbour)
        else:
            say(self._editor, label("This is the last lesson.") if step > 0 else label("This is the first lesson."))

    def offer_lessons(self, current: Lesson) -> None:
        self._workspace.progress.refresh()
        self._editor.app.push_screen(LessonPicker(self._workspace, current), self._leave_for)

    def switch_language(self, lesson: Lesson) -> None:
        language = self._workspace.language_of(lesson)
        if others := [each for each in lesson.languages if each != language]:
            self._leave_for(lesson, others[0])
        else:
            say(self._editor, label("This lesson comes only in {language}.", language=LANGUAGE_NAMES[language]))

    def offer_reset(self, lesson: Lesson) -> None:
        def answered(answer: str | None) -> None:
            if answer and (not self._editor.modified or self._editor.save()):  # Unsaved edits belong in the copy.
                self._reset(lesson)

        name = self._workspace.path(lesson).name
        question = label("Start {file} again? A copy of yours goes to the folder {folder}.", file=name, folder=COPIES)
        self._editor.app.push_screen(Question(question, "Reset"), answered)

    def _reset(self, lesson: Lesson) -> None:
        try:
            if copy := self._workspace.reset(lesson):
                say(self._editor, label("Your program is kept as {path}", path=copy), seconds=10)
        except Refusal as refusal:
            complain(self._editor, refusal.problem)
        else:
            self._open(lesson)

    def _leave_for(self, lesson: Lesson | None, language: Language | None = None) -> None:
        if lesson:
            self._editor.once_saved(partial(self._open, lesson, language))

    def _open(self, lesson: Lesson, language: Language | None = None) -> None:
        workspace = self._workspace
        before, workspace.language = workspace.language, language or workspace.language
        try:
            device, source = lesson.gpu(), workspace.begin(lesson)
        except Refusal as refusal:
            workspace.language = before
            complain(self._editor, refusal.problem)
        else:
            self._arrive(lesson, source, device)
