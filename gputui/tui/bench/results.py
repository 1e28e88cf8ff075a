"""Shows what a run left, in the panes and in the gutter of a buffer that may have been edited since."""

from collections import defaultdict

from textual.content import Content

from gputui.files.source import Source
from gputui.problem import Place, Problem
from gputui.profile.profile import Profile
from gputui.tui.bench.tabs import PaneTabs
from gputui.tui.editor import EditorPane
from gputui.tui.editor.lines import carried, is_in
from gputui.tui.keys import Tab
from gputui.tui.panes.pane import Report

LONGEST_ECHO = 50
OF_THE_LATEST_RUN = (Tab.PROBLEMS, Tab.STEPPER)
"""The other panes show the last run that was profiled."""


class RunResults:
    def __init__(self, editor: EditorPane, panes: PaneTabs) -> None:
        self._editor, self._panes = editor, panes
        self._ran = editor.source
        self._cursor = 1
        self.problems: list[Problem] = []

    def begin(self, source: Source) -> None:
        """The last report stays until there is a new one."""
        self._ran = source
        self._panes.output.clear()
        self._panes.frame.border_subtitle = ""
        self.show_problems([])

    def write(self, text: str) -> None:
        panes = self._panes
        panes.output.write(text)
        echo = f"Output: {panes.output.last_line.expandtabs()[:LONGEST_ECHO]}"
        panes.frame.border_subtitle = Content(echo) if Tab.OUTPUT in panes.tabs and panes.output.last_line else ""

    def show_problems(self, problems: list[Problem], checked: bool = False) -> None:
        self.problems = problems
        self._panes.problems.show_problems(problems, self._ran, checked)
        self._panes.draw_tabs()
        self._editor.show_problems(problems, self._ran)

    def show_report(self, report: Report, at_costliest_line: bool = False) -> None:
        shares = shares_by_line(report.profile, report.source)
        self._editor.show_costs(shares, report.source)
        self._panes.show(report)
        if at_costliest_line and shares:
            self._panes.follow_cursor(max(shares, key=shares.__getitem__))
        else:
            self.follow_cursor(self._cursor)

    def show_step(self, place: Place | None) -> None:
        self._editor.show_step(self._in_buffer(place, self._ran) if place else None)

    def follow_cursor(self, line: int) -> None:
        self._cursor = line
        if report := self._panes.report:
            self._panes.follow_cursor(carried(line, self._editor.source.text, report.source.text))

    def line_of(self, place: Place) -> int | None:
        """Where the buffer now has a place that the pane in view names. None if it is in another file."""
        report = None if self._panes.current in OF_THE_LATEST_RUN else self._panes.report
        return self._in_buffer(place, report.source if report else self._ran)

    def breakpoints(self) -> frozenset[int]:
        """As lines of the text that is running."""
        return frozenset(carried(line, self._editor.source.text, self._ran.text) for line in self._editor.breakpoints)

    def _in_buffer(self, place: Place, ran: Source) -> int | None:
        return carried(place.line, ran.text, self._editor.source.text) if is_in(place, ran) else None


def shares_by_line(profile: Profile, source: Source) -> dict[int, float]:
    """Each line's share of the time of all kernels together."""
    from gputui.reports.listing import line_costs  # The first frame does without the reports.

    kernels = line_costs(profile)
    whole = sum(kernel.ns for kernel in kernels) or 1
    shares: dict[int, float] = defaultdict(float)
    for kernel in kernels:
        for line in kernel.lines:
            if is_in(line.place, source):
                shares[line.place.line] += line.share * kernel.ns / whole
    return dict(shares)
