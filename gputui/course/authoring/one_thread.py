"""Whether a lesson's goals would let one thread do all the work. Its profile is worked out from the solution's."""

from msgspec.structs import replace

from gputui.course.checking.judging import Evidence, judge
from gputui.course.format import Language, Lesson
from gputui.course.format.measures import TIMES
from gputui.kinds import Kind
from gputui.problem import Problem
from gputui.profile.analysis import Counters
from gputui.profile.constants import WARP_SIZE, WORD_BYTES
from gputui.profile.profile import Launch, Profile

CYCLES_PER_INSTRUCTION = 2
"""The least that a lone warp takes, so that no such program is thought too slow to pass."""


def weak_goals(lesson: Lesson, language: Language, solution: Profile, output: str) -> Problem | None:
    if not (lesson.entry and solution.launches):
        return None
    alone = replace(solution, launches=[_alone(each, solution.gpu.mhz) for each in solution.launches])
    multiple = TIMES[lesson.timed](alone) / max(1e-9, TIMES[lesson.timed](solution))
    evidence = Evidence(language, "", profile=alone, output=output, time_multiple=multiple)
    if multiple < 2 or not all(goal.passed for goal in judge(lesson, evidence)):
        return None
    message = (
        f"One thread doing everything would meet every goal of {lesson.id}, at {multiple:,.0f} times the time or more."
    )
    advice = (
        'Add a budget such as measure = "time_multiple" with at_most = 3, or "load_efficiency" with at_least = 0.8.'
    )
    return Problem(Kind.WEAK_GOALS, message, advice, severity="warning")


def _alone(launch: Launch, mhz: int) -> Launch:
    """The grid stays, since its other threads can simply return. One thread needs no shared memory and no atomics."""
    if not launch.analysis:
        return launch
    own = launch.analysis.counters
    loads, stores = own.global_load_bytes // WORD_BYTES, own.global_store_bytes // WORD_BYTES
    stores += own.global_atomic_requests * WARP_SIZE
    counters = Counters(
        **dict.fromkeys(("warp_instructions", "thread_instructions"), own.thread_instructions),
        **{f"global_load_{unit}": loads for unit in ("requests", "sectors", "transactions")},
        **{f"global_store_{unit}": stores for unit in ("requests", "sectors", "transactions")},
        **{
            name: getattr(own, name)
            for name in ("global_load_bytes", "global_store_bytes", "flops_single", "flops_double")
        },
    )
    ns = max(launch.ns, round(own.thread_instructions * CYCLES_PER_INSTRUCTION * 1000 / mhz))
    return replace(launch, ns=ns, analysis=replace(launch.analysis, counters=counters))
