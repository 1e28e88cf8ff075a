"""The question at the first start: which language to program in, and which to read."""

from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Label, OptionList

from gputui.course.format import SUFFIXES, Language
from gputui.course.format.files import localised
from gputui.course.learning.workspace import LANGUAGE_NAMES, Workspace
from gputui.files.text import one_line
from gputui.tui.app import DARK

Choice = tuple[Language, str | None]
LOCALES = {"en": "in English", "zh": "简体中文"}
QUESTION = "Which language will you program in? alt+g changes it later."


class Welcome(App[Choice]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "quit")]
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    Screen { align: center middle; }
    Vertical { width: 66; max-width: 100%; height: auto; padding: 1 2; border: round $primary; }
    Label { width: 100%; margin-bottom: 1; }
    OptionList, OptionList:focus { border: none; padding: 0; background: transparent; background-tint: transparent; }
    """

    def __init__(self, workspace: Workspace, asks_locale: bool) -> None:
        super().__init__()
        self.theme, course = DARK, workspace.course
        self._title = course.title
        has_chinese = asks_locale and localised(course.folder / "course.toml", "zh")
        order = reversed(LOCALES) if (workspace.locale or "").startswith("zh") else LOCALES
        taught = [each for each in SUFFIXES if any(each in lesson.languages for lesson in course.lessons)]
        self.choices: list[Choice] = [
            (each, locale) for locale in (order if has_chinese else [None]) for each in taught
        ]

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title, box.border_subtitle = Content(one_line(self._title)), "↑↓ Choose · enter Begin · ^q Quit"
            yield Label(QUESTION)
            yield OptionList(
                *(f"{LANGUAGE_NAMES[each]:<8}{LOCALES.get(locale or '', '')}" for each, locale in self.choices)
            )

    def on_option_list_option_selected(self, selected: OptionList.OptionSelected) -> None:
        self.exit(self.choices[selected.option_index])
