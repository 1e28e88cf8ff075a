"""Checks a learner's program against a lesson."""

import threading

from msgspec.structs import replace

from gputui.course.checking.examination import examine
from gputui.course.checking.judging import judge
from gputui.course.checking.reference import time_in, time_of
from gputui.course.checking.verdict import ProcessLimits, Verdict
from gputui.course.format import Lesson
from gputui.files.source import Source

USUAL_LIMITS = ProcessLimits()


def check(
    lesson: Lesson,
    source: Source,
    seed: int,
    limits: ProcessLimits = USUAL_LIMITS,
    cancel: threading.Event | None = None,
) -> Verdict:
    """`source` need not be what its file holds. Raises `Refusal` if the fault is the lesson's. Safe in any thread."""
    examination = examine(lesson, source, seed, limits, cancel)
    evidence, us, solution_us = examination.evidence, time_in(lesson, examination), None
    if us is not None and lesson.needs_solution_time:
        solution_us = time_of("solution", lesson, evidence.language, seed, cancel, known=(source, us))
    elsewhere = {
        device: examine(replace(lesson, device=device), source, seed, limits, cancel, timing=True).evidence.profile
        for device in (lesson.other_devices if us is not None else ())
    }
    multiple = us / solution_us if us is not None and solution_us else None
    goals = judge(lesson, evidence._replace(time_multiple=multiple, elsewhere=elsewhere))
    verdict = Verdict(goals, *examination[1:], us, solution_us)
    return (
        replace(verdict, medal=lesson.medals.won_by(multiple))
        if lesson.medals and multiple and verdict.passed
        else verdict
    )
