"""Runs a program for a lesson, and gathers the evidence.

Two workers run side by side: the checker at the small sizes, and the profiler at the large one.
"""

import threading
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from gputui.course.checking.judging import Evidence, in_brief
from gputui.course.checking.trial import Trial
from gputui.course.checking.verdict import Outcome, ProcessLimits
from gputui.course.driver.plan import DriverPlan, Reply, has_started, leave_plan, read_replies
from gputui.course.format import Lesson
from gputui.course.format.entry import Entry, size_in_words
from gputui.course.format.goals import Clean, Language, ResultsGoal, written_in
from gputui.course.format.labels import label
from gputui.files.source import Source
from gputui.kinds import Kind
from gputui.problem import Problem
from gputui.profile.profile import Profile
from gputui.worker.messages import Job, Settings
from gputui.worker.program import language_of

if TYPE_CHECKING:
    from gputui.course.checking.cases import LessonCase

CANCELLED = Problem(Kind.CANCELLED, "The check was cancelled.", severity="note")


class Examination(NamedTuple):
    evidence: Evidence
    outcome: Outcome
    problems: list[Problem]
    output: str = ""
    profile: Profile | None = None


class Side(NamedTuple):
    """A worker that has finished, and what it was asked."""

    trial: Trial
    cases: "list[LessonCase]"
    replies: list[Reply]
    has_started: bool


def examine(
    lesson: Lesson,
    source: Source,
    seed: int,
    limits: ProcessLimits,
    cancel: threading.Event | None,
    timing: bool = False,
) -> Examination:
    """With `timing`, the small sizes and the checker are left out."""
    front_end, language, entry = language_of(source.path), written_in(source.path), lesson.entry
    if entry:
        front_end = front_end._replace(front_end=f"gputui.course.driver.{language}")
    settings = _settings(lesson)[-1:] if timing else _settings(lesson)
    with ExitStack() as stack:
        folders = [Path(stack.enter_context(TemporaryDirectory(prefix="gputui-"))) for _ in settings]
        trials = [stack.enter_context(Trial(front_end, limits)) for _ in settings[: 1 if limits.in_turn else None]]
        cases = _leave_plans(lesson, entry, seed, folders) if entry else [[] for _ in settings]
        for number, (folder, each) in enumerate(zip(folders, settings, strict=True)):
            if number == len(trials):
                if not _wait_for(trials, cancel) or trials[-1].breach:
                    break
                trials.append(stack.enter_context(Trial(front_end, limits)))
            trials[number].start(Job(source, each, (str(folder),) if entry else ()))
        if not _wait_for(trials, cancel):
            return Examination(Evidence(language, CANCELLED.message), "did-not-run", [CANCELLED])
        sides = list(map(Side, trials, cases, map(read_replies, folders), map(has_started, folders)))
    return _findings(lesson, language, sides)


def _wait_for(trials: list[Trial], cancel: threading.Event | None) -> bool:
    """False if it was cancelled."""
    while not all([trial.watch() for trial in trials]):  # noqa: C419 (each must be watched)
        if cancel and cancel.is_set():
            return False
    return True


def _settings(lesson: Lesson) -> list[Settings]:
    """The profiler's come last. On one core, even a racy program gives the same verdict every time."""
    profiler = Settings(
        device=lesson.gpu(), strict_bounds=True, cores=1, host_time=False, profile_from_start=not lesson.entry
    )
    must_be_clean = any(isinstance(goal, Clean) for goal in lesson.goals)
    return [replace(profiler, check=must_be_clean, record=False)] * bool(must_be_clean or lesson.entry) + [profiler]


def _leave_plans(lesson: Lesson, entry: Entry, seed: int, folders: list[Path]) -> "list[list[LessonCase]]":
    from gputui.course.checking.cases import make_cases  # NumPy loads only now, while the workers warm up.

    sizes = [*entry.sizes, *entry.hidden_sizes] if len(folders) > 1 else []
    cases = make_cases(lesson, entry, sizes + [entry.large] * (1 if entry.arrays == "device" else 2), seed)
    small, (large, *others) = cases[: len(sizes)], cases[len(sizes) :]
    others = [other for other in others if large.can_swap_with(other)]
    calls = [replace(large.call, purpose="measure")]
    for other in others:
        inputs = {name: array.data for name, array in other.call.arrays.items() if array.data}
        calls.append(replace(large.call, purpose="swap", others=inputs))
    for folder, each in zip(reversed(folders), (calls, [case.call for case in small]), strict=False):
        leave_plan(folder, DriverPlan(entry, each))
    return [small, [large, *others]][-len(folders) :]


def _findings(lesson: Lesson, language: Language, sides: list[Side]) -> Examination:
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
        migrations = profiler.replies[0].migrations if profiler.replies else profile.migrations
        profile = replace(profile, findings=problems, migrations=migrations)
    measured = None if _ending(stated[-1]) else profile
    evidence = Evidence(language, failure, difference, bugs, measured, profiler.trial.output)
    return Examination(evidence, outcome, problems, shown.trial.output, profile)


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
    return label("At size {size}: ", size=size_in_words(case.size))
