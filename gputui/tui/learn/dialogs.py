"""The lesson picker, and the question before the first run."""

from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.events import Key
from textual.widgets import Label, OptionList
from textual.widgets.option_list import Option

from gputui.course.format import Lesson, Prediction
from gputui.course.format.labels import label
from gputui.course.learning.checklist import lettered
from gputui.course.learning.workspace import Workspace
from gputui.files.text import one_line
from gputui.tui.dialogs import Dialog, titled
from gputui.tui.drawing import ACCENT, FAINT, KERNEL, fitted
from gputui.tui.learn.prose import Prose

SKIPPED = -1
MEDAL_COLOURS: dict[str | None, str] = {"bronze": "#cd7f32", "silver": "#9aa5b1", "gold": "#e0af00"}


def progress_bar(workspace: Workspace, width: int) -> Content:
    done, whole = workspace.finished, len(workspace.course.lessons)
    filled = max(bool(done), width * done // whole)
    words = label("{done} of {all} passed", done=done, all=whole)
    return Content.assemble(("━" * filled, KERNEL), ("─" * (width - filled), FAINT), " ", words)


class LessonPicker(Dialog[Lesson]):
    AUTO_FOCUS = "OptionList"
    DEFAULT_CSS = """
    LessonPicker .box { height: 90%; max-height: 42; }
    LessonPicker OptionList { height: 1fr; max-height: 100%; text-wrap: nowrap; }
    """

    def __init__(self, workspace: Workspace, current: Lesson) -> None:
        super().__init__()
        self._workspace, self._current = workspace, current

    def compose(self) -> ComposeResult:
        options, chapter = [], ""
        for number, lesson in enumerate(self._workspace.course.lessons, 1):
            if lesson.chapter != chapter:
                chapter = lesson.chapter
                options.append(Option(Content.styled(one_line(chapter), f"bold {ACCENT}"), disabled=True))
            (sign, words), record = self._workspace.standing(lesson), self._workspace.record(lesson)
            row = Content.assemble(
                (f" {sign}", MEDAL_COLOURS.get(record.medal, KERNEL if record.passed else "")),
                f" {number:>2} {fitted(one_line(lesson.title), 43)} ",
                words,
            )
            options.append(Option(row, lesson.id))
        with titled(Vertical(), "", label("enter opens · esc closes")) as box:
            box.border_title = Content(one_line(self._workspace.course.title))
            yield Label(progress_bar(self._workspace, 56))
            yield OptionList(*options)
            yield Label(
                Content(one_line(label("Your programs are in {folder}", folder=self._workspace.folder.absolute())))
            )

    def on_mount(self) -> None:
        lessons = self.query_one(OptionList)
        lessons.highlighted = lessons.get_option_index(self._current.id)

    def on_option_list_option_selected(self, selected: OptionList.OptionSelected) -> None:
        self.answer(next(each for each in self._workspace.course.lessons if each.id == selected.option.id))


class PredictionDialog(Dialog[int]):
    """Answers with a choice, or with `SKIPPED`."""

    AUTO_FOCUS = "OptionList"
    DEFAULT_CSS = "PredictionDialog { background: transparent; align: right bottom; padding-bottom: 1; }"

    def __init__(self, prediction: Prediction) -> None:
        super().__init__()
        self._prediction, self._choices = prediction, lettered(prediction)

    def compose(self) -> ComposeResult:
        choices = [f"{letter}) {one_line(each)}" for letter, each in self._choices.items()]
        with titled(
            VerticalScroll(), label("Predict, before it runs"), label("a letter or enter chooses · esc goes back")
        ):
            yield Prose(self._prediction.question)
            rows = (Content(choice.replace("`", "")) for choice in choices)
            yield OptionList(*rows, Content(f"-) {label('Run without a guess')}"))

    def on_key(self, key: Key) -> None:
        if key.key in self._choices:
            self.answer(list(self._choices).index(key.key))
        elif key.key == "minus":
            self.answer(SKIPPED)

    def on_option_list_option_selected(self, selected: OptionList.OptionSelected) -> None:
        self.answer(selected.option_index if selected.option_index < len(self._choices) else SKIPPED)
