"""What has happened since a lesson was opened. What outlasts that is in the workspace's progress."""

from dataclasses import dataclass

from gputui.course.checking.verdict import Verdict
from gputui.course.format import Lesson
from gputui.files.source import Source


@dataclass
class Attempt:
    lesson: Lesson
    checked: Source
    """The text that the verdict is about."""
    verdict: Verdict | None = None
    before_us: float | None = None
    """The time of the starter, or of a problem's naive version."""
    asked: bool = False
    """The learner has made a prediction, or chosen not to."""
    has_run: bool = False
    submitted: bool = False
    """The next save is to be checked."""
