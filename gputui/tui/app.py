"""The workbench as an app: one view, and the footer, help, palette and themes around it."""

import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

from rich.cells import cell_len
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import ActiveBinding, Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer

from gputui.files.source import Source
from gputui.tui.bench.program import Mode
from gputui.tui.bench.view import WorkbenchView
from gputui.tui.dialogs import HelpDialog
from gputui.tui.keys import APP_ACTIONS, FOOTER_ORDER, LAST_TO_FIT, bindings, commands
from gputui.tui.preferences import remember_theme, remembered_theme
from gputui.worker.messages import Settings
from gputui.worker.project import Project

if TYPE_CHECKING:
    from gputui.tui.learn.view import LessonView

DARK, LIGHT = "tokyo-night", "textual-light"
PALETTE_WIDTH = len("| ^p palette")


class WorkbenchScreen(Screen[None]):
    AUTO_FOCUS = ""
    FOOTER_ORDER: ClassVar[tuple[str, ...]] = FOOTER_ORDER

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """In a steady order, where Textual's would shift with the focus, and shown only as far as they fit whole."""
        rank = {action: place for place, action in enumerate(self.FOOTER_ORDER)}
        keyed = dict(sorted(super().active_bindings.items(), key=lambda at: rank.get(at[1].binding.action, len(rank))))
        keyed = {key: each._replace(binding=self.worded(each.binding)) for key, each in keyed.items()}
        room, counted = self.size.width - PALETTE_WIDTH, set()
        for key, active in sorted(keyed.items(), key=lambda at: at[1].binding.action in LAST_TO_FIT):
            if (binding := active.binding).show and binding.action not in counted:
                room -= cell_len(f"{self.app.get_key_display(binding)} {binding.description} ")
                if room < 0:
                    keyed[key] = active._replace(binding=replace(binding, show=False))
                else:
                    counted.add(binding.action)
        return keyed

    def worded(self, binding: Binding) -> Binding:
        return binding

    def on_resize(self) -> None:
        self.refresh_bindings()


class Workbench(App[None], inherit_bindings=False):
    TITLE = "gputui"
    CSS_PATH = "workbench.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings(APP_ACTIONS),
        Binding("ctrl+c", "help_quit", show=False),
        # VS Code takes ctrl+p. Without the brackets, Textual would drop that key in favour of this one.
        Binding("alt+x", "command_palette()", show=False, priority=True),
    ]

    def __init__(
        self, source: Source, settings: Settings, arguments: tuple[str, ...] = (), project: Project | None = None
    ) -> None:
        super().__init__()
        wishes = (os.environ.get("TEXTUAL_THEME"), remembered_theme())
        self.theme = next((wish for wish in wishes if wish and wish in self.available_themes), DARK)
        self.stylesheet.set_variables(self.get_css_variables())
        self._styled_for = self.theme
        self._program, self._project = (source, settings, arguments), project
        self.wants_course = False
        """The user left for the lessons, which the caller opens."""
        self.failure: BaseException | None = None
        """The bug that ended the app, if one did. It is for the caller to report."""
        self.error_console.quiet = True  # Textual would print pages of traceback, with every local variable.

    def refresh_css(self, animate: bool = True) -> None:
        """Only for a new theme. Textual would parse and apply every rule three times before the first frame."""
        if self._styled_for != self.theme:
            self._styled_for = self.theme
            super().refresh_css(animate)

    def bell(self) -> None:
        """Textual rings it while it handles an exception that nothing caught, and tells of that in no other way."""
        if self.return_code:
            self.failure = self.failure or sys.exception()
        super().bell()

    def panic(self, *renderables: Any) -> None:
        """Errors that draw themselves, such as a stylesheet's, come this way instead."""
        self.failure = self.failure or next((each for each in renderables if isinstance(each, Exception)), None)
        super().panic(*renderables)

    def make_view(self) -> "WorkbenchView | LessonView":
        return WorkbenchView(*self._program, Mode(), self._project)

    def get_default_screen(self) -> Screen[None]:
        return WorkbenchScreen(id="_default")

    def compose(self) -> ComposeResult:
        self.view = self.make_view()
        self.bench = self.view if isinstance(self.view, WorkbenchView) else self.view.bench
        yield self.view
        yield Footer(compact=True)

    def on_ready(self) -> None:
        self.bench.warm_up()
        self.watch(self, "theme", remember_theme, init=False)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if screen is self.bench.screen:
            yield from self.view.commands()
        yield from commands(APP_ACTIONS, self)
        yield SystemCommand("Theme", "Choose among all the themes", self.action_change_theme)

    def action_help(self) -> None:
        if isinstance(self.screen, HelpDialog):
            self.pop_screen()
        else:
            self.push_screen(HelpDialog(*self.view.help()))

    def action_switch_theme(self) -> None:
        self.theme = LIGHT if self.current_theme.dark else DARK

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "open_course" or self.view is self.bench

    def action_open_course(self) -> None:
        def leave() -> None:
            self.wants_course = True
            self.exit()

        self.bench.files.once_saved(leave)

    async def action_quit(self) -> None:
        if any(editor.asking for editor in self.bench.files.editors):  # A second ctrl+q means it.
            self.exit()
        else:
            self.bench.files.once_saved(self.exit)
