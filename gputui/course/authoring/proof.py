"""Proves a course: each starter fails, each solution passes, and each wrong answer fails for its stated reason."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

from msgspec import Struct

from gputui.course.authoring.one_thread import weak_goals
from gputui.course.checking.check import check
from gputui.course.checking.verdict import GoalResult, Verdict
from gputui.course.format import Course, Lesson
from gputui.course.format.goals import SUFFIXES, ResultsGoal, written_in
from gputui.course.format.lesson import NAIVE
from gputui.files.source import encoding_doubt, read_source
from gputui.files.trees import files_in
from gputui.problem import Problem, Refusal


class Proof(Struct, frozen=True):
    lesson: str
    """Its id."""
    file: str
    """Within the lesson's folder."""
    ok: bool
    detail: str
    goals: list[GoalResult] = []
    us: float | None = None
    warning: Problem | None = None


def prove(
    course: Course, lessons: Iterable[Lesson] | None = None, jobs: int = 1, only: str | None = None
) -> Iterator[Proof]:
    """In the course's order. Each job is two processes. `only` is the start of the names of the files to prove."""
    chosen = list(course.lessons if lessons is None else lessons)
    files = [(lesson, file) for lesson in chosen for file in _programs(lesson) if file.startswith(only or "")]
    for lesson in chosen:
        yield from (Proof(lesson.id, file, False, detail) for file, detail in _gaps(lesson))
    cancel, pool = Event(), ThreadPoolExecutor(max(1, jobs))
    try:
        yield from pool.map(lambda each: prove_file(each[0], each[1], course.seed, cancel), files)
    finally:
        cancel.set()
        pool.shutdown(cancel_futures=True)


def encoding_doubts(lessons: Iterable[Lesson]) -> Iterator[Problem]:
    """Where what students will read rests on a guess at a file's encoding."""
    for lesson in lessons:
        for path in files_in(lesson.folder):
            if path.suffix.lower() in (".toml", ".md", *SUFFIXES.values()):
                with suppress(Refusal):  # Whatever needs that file will say so.
                    yield from filter(None, [encoding_doubt(read_source(str(path)))])


def prove_file(lesson: Lesson, file: str, seed: int, cancel: Event | None = None) -> Proof:
    try:
        verdict = check(lesson, read_source(str(lesson.file(file))), seed, cancel=cancel)
    except Refusal as refusal:
        return Proof(lesson.id, file, False, refusal.problem.message)
    role, warning = file.rpartition(".")[0], None
    if role == "solution" and verdict.passed and verdict.profile:
        warning = weak_goals(lesson, written_in(file), verdict.profile, verdict.output)
    return Proof(lesson.id, file, *_weigh(lesson, role, verdict), verdict.goals, verdict.us, warning)


def _programs(lesson: Lesson) -> list[str]:
    roles = ("starter", "solution", NAIVE, *(f"wrong/{name}" for name in lesson.wrong))
    files = (role + suffix for role in roles for suffix in SUFFIXES.values())
    return [file for file in files if lesson.file(file).is_file()]


def _gaps(lesson: Lesson) -> Iterator[tuple[str, str]]:
    present = _programs(lesson)
    used = [suffix for suffix in SUFFIXES.values() if any(file.endswith(suffix) for file in present)] or [".py"]
    for file in ("lesson.md", *(role + suffix for suffix in used for role in ("starter", "solution"))):
        if not lesson.file(file).is_file():
            yield file, "It is missing."
    for name in lesson.wrong:
        if not any(f"wrong/{name}{suffix}" in present for suffix in used):
            yield f"wrong/{name}", "`wrong` in lesson.toml names it, but there is no such .py or .cu file."
    for path in sorted(lesson.folder.glob("wrong/*")):
        is_listed = path.stem.lower() in map(str.lower, lesson.wrong)
        if path.suffix.lower() in SUFFIXES.values() and not is_listed and not path.name.startswith("."):
            yield f"wrong/{path.name}", "`wrong` in lesson.toml does not say which goal it must miss."


def _weigh(lesson: Lesson, role: str, verdict: Verdict) -> tuple[bool, str]:
    missed = [goal for goal in verdict.goals if not goal.passed]
    own_faults = [goal for goal in missed if not goal.is_waiting] or missed
    if not missed and role == NAIVE:
        return verdict.medal != "gold", f"It meets every goal, and earns {verdict.medal or 'no medal'}."
    if not missed:
        return role == "solution", "It meets every goal."
    first = f"It misses {own_faults[0].id}: {own_faults[0].detail}"
    if role in ("solution", NAIVE):
        return False, first
    if verdict.outcome not in ("checked", "crashed"):
        return False, f"It must run, but ended as {verdict.outcome}. {first}"
    if role == "starter":
        return True, first
    meant = lesson.wrong[role.removeprefix("wrong/")]
    is_about_results = any(isinstance(goal, ResultsGoal) and goal.id == meant for goal in lesson.goals)
    if own_faults[0].id == meant or (is_about_results and meant == missed[0].id):
        return True, first
    return False, f"The first goal that it misses should be {meant}. {first}"
