"""One piece of advice, as plain data."""

from msgspec import Struct

from gputui.kinds import AdviceKind
from gputui.problem import Place
from gputui.profile.analysis import Bottleneck


class Advice(Struct, frozen=True, kw_only=True):
    kind: AdviceKind
    title: str
    evidence: str
    remedy: str = ""
    """What to try. Empty for a verdict, which only says what limits a kernel."""
    place: Place | None = None
    kernel: str = ""
    """Empty if the advice is about the host's code."""
    limit: Bottleneck | None = None
    """What limits the kernel now."""
    now: float = 0
    best: float = 0
    """The nanoseconds that one launch, or the host's work in question, takes now and would take at best."""
    gain: float = 0
    """The most nanoseconds that the whole run could save."""
