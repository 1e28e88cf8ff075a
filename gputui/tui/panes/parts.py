"""Widgets that several panes are built from."""

from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from gputui.reports.labels import origin
from gputui.tui.panes.pane import Report

INVITATION = "Press F5 to run the program."


class Origin(Static):
    """Whose figures a pane shows. It never scrolls away, so that a model cannot pass for a measurement."""

    DEFAULT_CSS = "Origin { color: $text-muted; }"

    def __init__(self, invitation: str = INVITATION) -> None:
        super().__init__(Content(invitation))
        self._invitation = invitation

    def show(self, report: Report | None) -> None:
        self.update(Content(origin(report.profile) if report else self._invitation))


class Sheet(VerticalScroll):
    """The part of a pane that scrolls. Its drawings keep their width when the scrollbar comes."""

    DEFAULT_CSS = "Sheet { height: 1fr; scrollbar-size-vertical: 1; scrollbar-gutter: stable; }"
