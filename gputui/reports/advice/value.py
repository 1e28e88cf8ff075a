"""One piece of advice, as plain data."""

from msgspec import Struct

from gputui.kinds import AdviceKind
from gputui.problem import Place
from gputui.profile.analysis import Bottleneck

VERDICTS = (AdviceKind.NEAR_PEAK, AdviceKind.TOO_SHORT, AdviceKind.LIMIT)
LESSONS = {
    AdviceKind.UNCOALESCED: "coalescing",
    AdviceKind.BANK_CONFLICTS: "bank-conflicts",
    AdviceKind.SCATTERED_CONSTANTS: "constant-memory",
    AdviceKind.CONTENDED_ATOMICS: "histogram",
    AdviceKind.LOCAL_MEMORY: "local-memory",
    AdviceKind.PAGE_MIGRATION: "managed-memory",
    AdviceKind.DIVERGENCE: "divergence",
    AdviceKind.ACCIDENTAL_FLOAT64: "floating-point",
    AdviceKind.INTEGER_DIVISION: "grids-2d",
    AdviceKind.TOO_FEW_BLOCKS: "partitioning",
    AdviceKind.SMALL_BLOCKS: "partitioning",
    AdviceKind.LOW_OCCUPANCY: "occupancy",
    AdviceKind.GLOBAL_ACCUMULATOR: "register-tiles",
    AdviceKind.ALIASED_RELOADS: "local-memory",
    AdviceKind.REPEATED_LOADS: "tiled-matmul",
    AdviceKind.ONE_OUTPUT_A_THREAD: "register-tiles",
    AdviceKind.NARROW_LOADS: "wide-loads",
    AdviceKind.SHARED_REDUCTION: "shuffles",
    AdviceKind.LIBRARY_PRODUCT: "libraries",
    AdviceKind.NEAR_PEAK: "cpu-against-gpu",
    AdviceKind.TOO_SHORT: "launch-overhead",
    AdviceKind.LIMIT: "generations",
    AdviceKind.UNSYNCHRONISED_TIMING: "four-timers",
    AdviceKind.TIMED_FIRST_CALL: "four-timers",
    AdviceKind.IMPLICIT_COPIES: "copies",
    AdviceKind.COPIES_IN_A_LOOP: "copies",
    AdviceKind.PAGEABLE_COPIES: "copies",
    AdviceKind.LAUNCH_OVERHEAD: "launch-overhead",
    AdviceKind.REPEATED_LAUNCHES: "graphs",
    AdviceKind.DEFAULT_STREAM: "streams",
}
"""The built-in lesson that comes closest to each."""


class Advice(Struct, frozen=True, kw_only=True):
    kind: AdviceKind
    title: str
    evidence: str
    remedy: str = ""
    """What to try."""
    place: Place | None = None
    kernel: str = ""
    """Empty if the advice is about the host's code."""
    limit: Bottleneck | None = None
    """What limits the kernel now."""
    now: float = 0
    best: float = 0
    """The nanoseconds that one launch, or the host's work in question, takes now and would take after."""
    gain: float = 0
    """The nanoseconds that the whole run could save."""

    @property
    def is_verdict(self) -> bool:
        """It says what limits a kernel, and promises no gain."""
        return self.kind in VERDICTS

    @property
    def lesson(self) -> str:
        return LESSONS[self.kind]
