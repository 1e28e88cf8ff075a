"""What a worker is asked, and what it answers. `Problem` and `Progress` travel as they are."""

from typing import Literal

from msgspec import Struct

from gputui.builds.options import BuildOptions
from gputui.files.source import Source
from gputui.problem import Place, Problem
from gputui.profile.profile import Profile
from gputui.profile.stepping import Steps
from gputui.runtime.settings import Progress, Settings
from gputui.worker.packing import Packed

__all__ = [
    "BuildOptions",
    "Building",
    "Ended",
    "Event",
    "Finished",
    "Job",
    "Output",
    "Progress",
    "Settings",
    "Shown",
    "Started",
    "Stop",
    "Stopping",
]

StopReason = Literal["interrupt", "timeout"]


class Job(Struct, frozen=True):
    source: Source
    settings: Settings
    arguments: tuple[str, ...] = ()
    timeout: float | None = None
    """Real seconds from the program's start."""
    on_gpu: bool = False
    """Run on the real GPU, and not on `settings.device`."""
    time_alone: bool = False
    """There, wait before and after each launch and copy, so that every method can time it."""

    @property
    def command(self) -> tuple[str, ...]:
        """Bytes that are not text in this locale are marked, since JSON cannot hold them."""
        return tuple(word.encode(errors="replace").decode() for word in (self.source.path, *self.arguments))


# From the parent to the child, after the job.


class Stop(Struct):
    """Interrupt the program, and send the profile so far."""


class Shown(Struct):
    """The last message is on the screen, or was the first `Started`, so the program may go on."""


# From the child to the parent.


class Building(Struct):
    """The program is being compiled. Its time starts again at the next `Started`."""


class Started(Struct):
    """The front end is loaded, and the program begins."""


class Stopping(Struct):
    place: Place | None
    """The line that was executing."""
    launches: int = 0
    """How many had finished, and then how long ago the last did."""
    idle_seconds: float = 0


class Ended(Struct):
    profile: Packed


# From the parent to whoever asked for the run.


class Output(Struct, frozen=True):
    """What a program whose streams are captured has printed."""

    text: str


class Finished(Struct, frozen=True):
    """Always the last event."""

    status: int
    profile: Profile | None
    """None if the process died without a word."""
    stopped: StopReason | None = None


Event = Problem | Progress | Output | Steps | Finished
