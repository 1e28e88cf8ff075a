"""A program's files beside the results of its runs, and the ways between them."""

import os
from collections.abc import Callable
from typing import NamedTuple

from textual import on
from textual.containers import Vertical
from textual.events import MouseDown

from gputui.files.source import Source
from gputui.problem import Refusal
from gputui.profile.profile import Profile
from gputui.tui.bench.files import Files
from gputui.tui.bench.results import RunResults
from gputui.tui.bench.split import Sidebar, SplitView
from gputui.tui.bench.tabs import PaneTabs
from gputui.tui.editor import EditorPane
from gputui.tui.keys import Tab
from gputui.tui.notices import complain
from gputui.tui.panes.pane import JumpTo, PastRun, Report


class Mode(NamedTuple):
    """What a lesson changes."""

    sidebar: Sidebar | None = None
    greeting: str = ""
    """The status until a program has run."""
    is_the_users_own: bool = True
    """If not, neither the real GPU nor other build options are offered."""
    opens_at_costliest_line: bool = False
    """The panes look there until the cursor moves."""
    runs_on_reload: bool = True
    before_run: Callable[[Callable[[], None]], None] = lambda start: start()


class ProgramView(Vertical):
    def __init__(self, source: Source, mode: Mode) -> None:
        self.editor = EditorPane(source)
        """That of the program's main file."""
        self.files = Files(self.editor)
        self.split = SplitView(self.files, mode.sidebar)
        super().__init__(self.split)
        self.panes, self._mode = self.split.panes, mode
        self.results = RunResults(self.files, self.panes)
        self._last_whole: Profile | None = None
        self._history: tuple[PastRun, ...] = ()

    # Files

    async def _turn_to(self, path: str) -> EditorPane | None:
        try:
            editor = await self.results.turn_to(path)
        except Refusal as refusal:
            complain(self, refusal.problem)
            return None
        self._explain_problems()
        return editor

    async def action_next_file(self) -> None:
        paths = self.files.paths
        await self._turn_to(paths[(paths.index(os.path.abspath(self.files.current.path)) + 1) % len(paths)])

    async def on_mouse_down(self, press: MouseDown) -> None:
        if (number := press.style.meta.get("file")) is not None:
            await self._turn_to(self.files.paths[number])

    async def on_editor_pane_wanted(self, wanted: EditorPane.Wanted) -> None:
        if editor := await self._turn_to(wanted.path):
            editor.focus()

    @on(PaneTabs.Turned)
    def _explain_problems(self) -> None:
        self.files.current.explain_problems(self.panes.current is not Tab.PROBLEMS)

    @on(JumpTo)
    async def _jump(self, jump: JumpTo) -> None:
        if editor := await self._turn_to(jump.place.file):
            self.split.leave_full_screen()
            editor.go_to(self.results.line_in(editor, jump.place.line))

    @on(EditorPane.CursorMoved)
    def _follow_cursor(self, moved: EditorPane.CursorMoved) -> None:
        self.results.follow_cursor(moved.line)

    # Past runs

    def _show_profile(self, profile: Profile, source: Source, is_whole: bool) -> None:
        from gputui.tui.bench.history import with_run

        self.results.show_report(
            Report(profile, source, self._last_whole, self._history), self._mode.opens_at_costliest_line
        )
        if is_whole:
            self._last_whole, self._history = profile, with_run(self._history, profile, self.results.ran)

    def on_kernel_pane_history_wanted(self) -> None:
        self.action_history()

    def action_history(self) -> None:
        from gputui.tui.bench.history import HistoryDialog  # The first frame does without the reports.

        def bring_back(run: PastRun | None) -> None:
            for path, source in run.sources.items() if run else ():
                if editor := self.files.editor_of(path):
                    editor.area.rewrite(source.text)

        if self._history:
            now = {os.path.abspath(editor.path): editor.source for editor in self.files.editors}
            self.app.push_screen(HistoryDialog(self._history, now), bring_back)
        else:
            self.notify("No run has ended yet.")
