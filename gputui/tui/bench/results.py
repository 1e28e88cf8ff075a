"""Shows what a run left, in the panes and in the gutters of buffers that may have been edited since."""

from collections import defaultdict
from dataclasses import replace
from os.path import abspath

from textual.content import Content

from gputui.files.source import Source
from gputui.problem import Place, Problem
from gputui.profile.profile import Profile
from gputui.tui.bench.files import Files
from gputui.tui.bench.tabs import PaneTabs
from gputui.tui.editor import EditorPane
from gputui.tui.editor.lines import carried, is_in
from gputui.tui.keys import Tab
from gputui.tui.panes.pane import Report

LONGEST_ECHO = 50
OF_THE_LATEST_RUN = (Tab.PROBLEMS, Tab.STEPPER)
"""The other panes show the last run that was profiled."""
Texts = dict[str, Source]
"""The files as a run saw them, by absolute path."""


class RunResults:
    def __init__(self, files: Files, panes: PaneTabs) -> None:
        self._files, self._panes = files, panes
        self.ran: Texts = {}
        self._profiled: Texts = {}
        self._shares: dict[str, dict[int, float]] = {}
        self._cursor = 1
        self.problems: list[Problem] = []

    def begin(self, source: Source) -> None:
        """The last report stays until there is a new one."""
        self.ran = {abspath(each.path): each for each in (*(editor.source for editor in self._files.editors), source)}
        self._panes.output.clear()
        self._panes.frame.border_subtitle = ""
        self.show_problems([])

    def forget(self) -> None:
        self._profiled, self._shares = {}, {}
        self._panes.show(None)

    def write(self, text: str) -> None:
        panes = self._panes
        panes.output.write(text)
        echo = f"Output: {panes.output.last_line.expandtabs()[:LONGEST_ECHO]}"
        panes.frame.border_subtitle = Content(echo) if Tab.OUTPUT in panes.tabs and panes.output.last_line else ""

    def show_problems(self, problems: list[Problem], checked: bool = False) -> None:
        self.problems = problems
        self._panes.problems.show_problems(problems, _text_of(self._files.main, self.ran), checked)
        self._panes.draw_tabs()
        for editor in self._files.editors:
            editor.show_problems(problems, _text_of(editor, self.ran))

    def show_report(self, report: Report, at_costliest_line: bool = False) -> None:
        self._profiled, self._shares = self.ran, shares_by_line(report.profile)
        self._files.shares = {path: sum(lines.values()) for path, lines in self._shares.items()}
        self._files.offer(self._shares)
        for editor in self._files.editors:
            self._show_costs(editor)
        self._panes.show(replace(report, source=_text_of(self._files.current, self._profiled)))
        if at_costliest_line and (shares := self._shares.get(abspath(self._files.current.path))):
            self._panes.follow_cursor(max(shares, key=shares.__getitem__))
        else:
            self.follow_cursor(self._cursor)

    async def turn_to(self, path: str) -> EditorPane:
        """Brings a file into view, in the editor and in the panes."""
        is_new, before = self._files.editor_of(path) is None, self._files.current
        editor = await self._files.reveal(path)
        if is_new:
            self._show_costs(editor)
            editor.show_problems(self.problems, _text_of(editor, self.ran))
        if editor is not before:
            if report := self._panes.report:
                self._panes.show(replace(report, source=_text_of(editor, self._profiled)))
            self.follow_cursor(editor.area.cursor_location[0] + 1)
        return editor

    def show_step(self, place: Place | None) -> None:
        for editor in self._files.editors:
            ran = _text_of(editor, self.ran)
            editor.show_step(carried(place.line, ran.text, editor.source.text) if place and is_in(place, ran) else None)

    def follow_cursor(self, line: int) -> None:
        self._cursor = line
        if report := self._panes.report:
            self._panes.follow_cursor(carried(line, self._files.current.source.text, report.source.text))

    def line_in(self, editor: EditorPane, line: int) -> int:
        """Where its buffer now has a line that the pane in view names."""
        ran = _text_of(editor, self.ran if self._panes.current in OF_THE_LATEST_RUN else self._profiled)
        return carried(line, ran.text, editor.source.text)

    def breakpoints(self) -> frozenset[Place]:
        """As lines of the texts that are running."""
        return frozenset(
            Place(abspath(editor.path), carried(line, editor.source.text, _text_of(editor, self.ran).text))
            for editor in self._files.editors
            for line in editor.breakpoints
        )

    def _show_costs(self, editor: EditorPane) -> None:
        editor.show_costs(self._shares.get(abspath(editor.path), {}), _text_of(editor, self._profiled))


def _text_of(editor: EditorPane, texts: Texts) -> Source:
    """A file that was not open then is taken to have been as it is when first asked for."""
    return texts.setdefault(abspath(editor.path), editor.source)


def shares_by_line(profile: Profile) -> dict[str, dict[int, float]]:
    """For each file, its lines' shares of the time of all kernels together."""
    from gputui.reports.listing import line_costs  # The first frame does without the reports.

    kernels = line_costs(profile)
    whole = sum(kernel.ns for kernel in kernels) or 1
    shares: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for kernel in kernels:
        for line in kernel.lines:
            shares[abspath(line.place.file)][line.place.line] += line.share * kernel.ns / whole
    return {path: dict(lines) for path, lines in shares.items()}
