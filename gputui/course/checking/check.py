"""Checks a learner's program against a lesson.

Two workers run side by side: the checker at the small sizes, and the profiler at the large one.
"""

import threading
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from gputui.course.checking.judging import Evidence, in_brief, judge
from gputui.course.checking.trial import Trial
from gputui.course.checking.verdict import Outcome, ProcessLimits, Verdict
from gputui.course.driver.plan import DriverPlan, Reply, has_started, leave_plan, read_replies
from gputui.course.format import Lesson
from gputui.course.format.entry import Entry, size_in_words
from gputui.course.format.goals import Clean, Language, ResultsGoal
from gputui.files.source import Source
from gputui.kinds import Kind
from gputui.problem import Problem
from gputui.worker.languages import CUDA_C
from gputui.worker.messages import Job, Settings
from gputui.worker.program import language_of

if TYPE_CHECKING:
    from gputui.course.checking.cases import LessonCase

USUAL_LIMITS = ProcessLimits()
CANCELLED = Problem(Kind.CANCELLED, "The check was cancelled.", severity="note")


class Side(NamedTuple):
    """A worker that has finished, and what it was asked."""

    trial: Trial
    cases: "list[LessonCase]"
    replies: list[Reply]
    has_started: bool


def check(
    lesson: Lesson,
    source: Source,
    seed: int,
    limits: ProcessLimits = USUAL_LIMITS,
    cancel: threading.Event | None = None,
) -> Verdict:
    """`source` need not be what its file holds. Raises `Refusal` if the fault is the lesson's. Safe in any thread."""
    front_end, entry = language_of(source.path), lesson.entry
    language: Language = "cuda" if front_end is CUDA_C else "python"
    if entry:
        front_end = front_end._replace(front_end=f"gputui.course.driver.{language}")
    settings = _settings(lesson)
    with ExitStack() as stack:
        folders = [Path(stack.enter_context(TemporaryDirectory(prefix="gputui-"))) for _ in settings]
        trials = [stack.enter_context(Trial(front_end, limits)) for _ in settings]
        cases = _leave_plans(lesson, entry, seed, folders) if entry else [[] for _ in settings]
        for trial, folder, each in zip(trials, folders, settings, strict=True):
            trial.start(Job(source, each, (str(folder),) if entry else ()))
        while not all([trial.watch() for trial in trials]):  # noqa: C419 (each must be watched)
            if cancel and cancel.is_set():
                return Verdict(judge(lesson, Evidence(language, CANCELLED.message)), "did-not-run", [CANCELLED])
        sides = list(map(Side, trials, cases, map(read_replies, folders), map(has_started, folders)))
    return _verdict(lesson, language, sides)


def _settings(lesson: Lesson) -> list[Settings]:
    """The profiler's come last. On one core, even a racy program gives the same verdict every time."""
    profiler = Settings(
        device=lesson.gpu(), strict_bounds=True, cores=1, host_time=False, profile_from_start=not lesson.entry
    )
    must_be_clean = any(isinstance(goal, Clean) for goal in lesson.goals)
    return [replace(profiler, check=must_be_clean, record=False)] * bool(must_be_clean or lesson.entry) + [profiler]


def _leave_plans(lesson: Lesson, entry: Entry, seed: int, folders: list[Path]) -> "list[list[LessonCase]]":
    from gputui.course.checking.cases import make_cases  # NumPy loads only now, while the workers warm up.

    sizes = [*entry.sizes, *entry.hidden_sizes]
    cases = make_cases(lesson, entry, sizes + [entry.large] * (1 if entry.arrays == "device" else 2), seed)
    small, (large, *others) = cases[: len(sizes)], cases[len(sizes) :]
    others = [other for other in others if large.can_swap_with(other)]
    calls = [replace(large.call, purpose="measure")]
    for other in others:
        inputs = {name: array.data for name, array in other.call.arrays.items() if array.data}
        calls.append(replace(large.call, purpose="swap", others=inputs))
    leave_plan(folders[0], DriverPlan(entry, [case.call for case in small]))
    leave_plan(folders[1], DriverPlan(entry, calls))
    return [small, [large, *others]]


def _verdict(lesson: Lesson, language: Language, sides: list[Side]) -> Verdict:
    profiler = sides[-1]
    swapped = profiler.replies[1:]
    if profiler.replies:  # What went wrong with exchanged inputs is no fault of the program's.
        profiler.trial.problems = profiler.replies[0].problems
    stated = [*sides[:-1], profiler._replace(cases=profiler.cases[:1])]
    endings = [ending for side in stated if (ending := _ending(side))]
    outcome, failure = endings[0] if endings else ("checked", "")
    goal = next((goal for goal in lesson.goals if isinstance(goal, ResultsGoal)), None)
    wrong = [(side, _first_wrong(side, goal) if goal else "") for side in stated]
    shown, difference = next(((side, text) for side, text in wrong if text or _ending(side)), (profiler, ""))
    if goal and swapped and not difference and not failure:
        difference = _swap_ignored(profiler.cases, swapped[0], goal)
    problems = _problems(sides)
    bugs = [_with_size(side, bug) for side in stated for bug in side.trial.problems if bug.severity == "error"]
    profile = profiler.trial.profile
    if profile:
        profile = replace(profile, findings=problems)
    measured = None if _ending(stated[-1]) else profile
    evidence = Evidence(language, failure, difference, bugs, measured, profiler.trial.output)
    return Verdict(judge(lesson, evidence), outcome, problems, shown.trial.output, profile)


def _ending(side: Side) -> tuple[Outcome, str] | None:
    """How a worker fell short of its last case, if it did."""
    trial, unanswered = side.trial, side.cases[len(side.replies) :]
    where = _at(unanswered[0]) if unanswered and side.has_started else ""
    if trial.breach:
        return trial.breach[0], where + in_brief(trial.breach[1])
    errors = [problem for problem in trial.problems if problem.severity == "error"]
    if not unanswered and (side.cases or not trial.status):
        return None
    cause = in_brief(errors[0]) if errors else f"The program exited early, with status {trial.status}."
    has_run = side.has_started or (not side.cases and (not trial.profile or bool(trial.profile.setups)))
    compiled = not any(problem.kind == Kind.COMPILE_ERROR for problem in errors)  # Numba compiles at the first launch.
    return "crashed" if has_run and compiled else "did-not-run", where + cause


def _first_wrong(side: Side, goal: ResultsGoal) -> str:
    for case, reply in zip(side.cases, side.replies, strict=False):
        if text := case.first_difference(reply.results, goal) or reply.shortcut:
            return _at(case) + text
    return ""


def _swap_ignored(cases: "list[LessonCase]", reply: Reply, goal: ResultsGoal) -> str:
    name = cases[0].ignores_swap(cases[1], reply.results, goal)
    return name and (
        f"{name} does not come from a kernel: it stayed the same when the inputs on the device were changed. "
        "Copy the inputs to the device as they are, and compute there."
    )


def _with_size(side: Side, bug: Problem) -> str:
    """A bug belongs to the first call whose reply has it, or else to the call that never returned."""
    before = sum(bug.message not in (each.message for each in reply.problems) for reply in side.replies)
    return (_at(side.cases[before]) if side.has_started and before < len(side.cases) else "") + in_brief(bug)


def _problems(sides: list[Side]) -> list[Problem]:
    """Both workers find much the same, and each thing is told once."""
    found: dict[object, Problem] = {}
    for trial in (side.trial for side in sides):
        for problem in (*trial.problems, *(trial.breach[1:] if trial.breach else ())):
            found.setdefault((problem.kind, problem.places[:1] or problem.message), problem)
    return list(found.values())


def _at(case: "LessonCase") -> str:
    return f"At size {size_in_words(case.size)}: "
