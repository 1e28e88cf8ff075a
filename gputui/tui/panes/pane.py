"""What every pane beside the editor is given, and how it answers."""

from dataclasses import dataclass
from typing import ClassVar

from textual.containers import Vertical
from textual.message import Message

from gputui.files.source import Source
from gputui.problem import Place
from gputui.profile.profile import Launch, Profile


@dataclass(frozen=True, eq=False)
class PastRun:
    number: int
    origin: str
    kernels_ns: int
    launches: tuple[Launch, ...]
    """The longest of each kernel."""
    sources: dict[str, Source]
    """By absolute path."""


@dataclass(frozen=True, eq=False)
class Report:
    """One finished run."""

    profile: Profile
    source: Source
    """The file in view, as the run saw it."""
    previous: Profile | None = None
    """The run before it, of the same file."""
    history: tuple[PastRun, ...] = ()
    """The earlier runs that ended well."""


class JumpTo(Message):
    """Asks for the editor's cursor to go to a line."""

    def __init__(self, place: Place) -> None:
        super().__init__()
        self.place = place


class Pane(Vertical):
    HELP: ClassVar[str]
    """Markdown, for F1."""

    def show(self, report: Report | None) -> None:
        """Called only while the pane is in view, and once for each report. None means that nothing has run."""

    def follow_cursor(self, line: int) -> None:
        """The editor's cursor is on this line of the report's source."""
