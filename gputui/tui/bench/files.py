"""The program's files, each with a tab in the editor's border. One gets its editor when it first comes into view."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from os.path import abspath

from textual.app import SystemCommand
from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from gputui.files.source import read_source
from gputui.files.text import one_line
from gputui.tui.editor import EditorPane
from gputui.worker.languages import BUILD_FILES, HEADERS, suffix_of

BORDER_CELLS = 8


class Files:
    def __init__(self, main: EditorPane) -> None:
        self.main = self.current = main
        self.shares: dict[str, float] = {}
        """Each file's part of the kernels' time."""
        self._others: list[EditorPane] = []
        self._offered: list[str] = []
        main.tabs, main.opens_beside = partial(self._tabs, main), self._belongs_beside

    @property
    def editors(self) -> list[EditorPane]:
        return [self.main, *self._others]

    @property
    def paths(self) -> list[str]:
        """Absolute, and in the order of the tabs."""
        return list(
            dict.fromkeys([abspath(self.main.path), *self._offered, *(abspath(each.path) for each in self._others)])
        )

    def editor_of(self, path: str) -> EditorPane | None:
        return next((each for each in self.editors if abspath(each.path) == abspath(path)), None)

    def offer(self, paths: Iterable[str]) -> None:
        self._offered = list(dict.fromkeys([*self._offered, *map(abspath, paths)]))
        self.current.describe()

    async def reveal(self, path: str) -> EditorPane:
        """It raises a `Refusal` if the file cannot be read. The focus follows, if an editor had it."""
        if not (editor := self.editor_of(path)):
            editor = EditorPane(read_source(abspath(path)), self.main)
            editor.tabs = partial(self._tabs, editor)
            self._others.append(editor)
            assert isinstance(self.main.parent, Widget)
            await self.main.parent.mount(editor, after=self.main)
        had_focus, self.current = self.current.has_focus_within, editor
        for each in self.editors:
            each.display = each is editor
        editor.describe()
        if had_focus:
            editor.focus()
        return editor

    async def keep_only_unsaved(self) -> None:
        """For when the main editor has taken another program."""
        await self.reveal(self.main.path)
        done = [each for each in self._others if not each.modified]
        self._others, self._offered, self.shares = [each for each in self._others if each.modified], [], {}
        for each in done:
            await each.remove()

    def once_saved(self, proceed: Callable[[], object]) -> None:
        """Asks about each file in turn."""
        for editor in reversed(self.editors):
            proceed = partial(editor.once_saved, proceed)
        proceed()

    def commands(self, show: Callable[[str], object]) -> Iterator[SystemCommand]:
        for path in self.paths:
            if path != abspath(self.current.path):
                name = one_line(os.path.basename(path)).replace("[", "(")  # The palette reads markup.
                yield SystemCommand(f"Edit {name}", "Go to that file's tab", partial(show, path))

    def _belongs_beside(self, path: str) -> bool:
        is_no_program = suffix_of(path) in HEADERS or os.path.basename(path).lower() in BUILD_FILES
        return is_no_program or abspath(path) in self.paths[1:]

    def _tabs(self, editor: EditorPane) -> Content:
        if len(paths := self.paths) == 1:
            return Content(editor.title)
        tabs, own = [self._tab(path, editor) for path in paths], paths.index(abspath(editor.path))
        room, first = max(each.outer_size.width for each in self.editors) - BORDER_CELLS, 0
        while 0 < room < sum(tab.cell_length for tab in tabs[first : own + 1]) and first < own:
            first += 1
        return Content("…" * bool(first)) + Content("").join(tabs[first:])

    def _tab(self, path: str, in_view: EditorPane) -> Content:
        editor, share = self.editor_of(path), self.shares.get(path, 0)
        title = editor.title if editor else one_line(os.path.basename(path))
        tab = Content(f" {title} {share:.0%} " if share >= 0.005 else f" {title} ")
        tab = tab.stylize(Style.from_meta({"file": self.paths.index(path)}))
        return tab.stylize("bold $background on $primary" if editor is in_view else "not bold")
