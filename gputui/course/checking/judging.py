"""Holds what a check saw against each of a lesson's goals."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress
from math import isfinite
from pathlib import PurePath
from typing import NamedTuple

from gputui.course.checking.verdict import GoalResult
from gputui.course.format import Lesson
from gputui.course.format.goals import Budget, Clean, Goal, Language, NoAdvice, Prints, ResultsGoal, in_language
from gputui.course.format.labels import label
from gputui.course.format.measures import MEASURES, TIME_MULTIPLE
from gputui.kinds import Kind
from gputui.problem import Problem
from gputui.profile.profile import Profile
from gputui.reports.advice import advise

WAITING = "Counts once the results are right."
NOT_REACHED = "Counts once the program runs to its end."


class Evidence(NamedTuple):
    language: Language
    failure: str
    """Why the program did not run to its end, if it did not."""
    difference: str = ""
    """What is wrong with its results."""
    bugs: Sequence[str] = ()
    profile: Profile | None = None
    output: str = ""
    time_multiple: float | None = None
    elsewhere: Mapping[str, Profile | None] = {}
    """Its runs on the devices that goals name."""


def judge(lesson: Lesson, evidence: Evidence) -> list[GoalResult]:
    """An empty kernel is clean and fast, so nothing counts until the results are right."""
    results = []
    for goal in lesson.goals:
        credit, detail = _weigh(goal, evidence) or (1, "")
        if is_waiting := bool(credit and (evidence.failure or evidence.difference)):
            credit, detail = 0, f"{label(NOT_REACHED if evidence.failure else WAITING)} {detail}".strip()
        if is_waiting and evidence.failure and goal is lesson.goals[0]:
            detail = evidence.failure
        earned = round(goal.points * credit, 2) if 0 < credit < 1 else goal.points * credit
        results.append(GoalResult(goal.id, goal.text, credit == 1, detail, goal.points, earned, is_waiting))
    return results


def in_brief(problem: Problem) -> str:
    where = "".join(f" ({PurePath(place.file).name}:{place.line})" for place in problem.places[:1])
    advice = f" {problem.advice}" if problem.kind in (Kind.MISSING_ENTRY, Kind.WRONG_ENTRY) else ""
    return problem.message.partition("\n")[0] + where + advice


def _weigh(goal: Goal, evidence: Evidence) -> tuple[float, str] | None:
    """The share of its points that is earned, and why. None if the program gave nothing to judge by."""
    match goal:
        case ResultsGoal():
            return not (wrong := evidence.difference or evidence.failure), wrong
        case Clean():
            return not evidence.bugs, next(iter(evidence.bugs), "")
        case Budget() if goal.measure == TIME_MULTIPLE and evidence.time_multiple is not None:
            return _weigh_budget(goal, "modelled time over the solution's", evidence.time_multiple, evidence.language)
        case Budget() if goal.measure in MEASURES and (
            profile := evidence.elsewhere.get(goal.device, evidence.profile)
        ):
            measure = MEASURES[goal.measure]
            return _weigh_budget(goal, measure.words, measure.of(profile), evidence.language)
        case Prints() if evidence.profile:
            if re.search(in_language(goal.pattern, evidence.language), evidence.output, re.MULTILINE):
                return True, ""
            return False, _what_was_printed(evidence.output)
        case NoAdvice() if evidence.profile:
            found = [advice for advice in advise(evidence.profile) if advice.kind == goal.advice]
            return not found, f"{found[0].title}. {found[0].evidence}" if found else ""
    return None if evidence.failure or evidence.difference else (0, label(NOT_REACHED))


def _weigh_budget(goal: Budget, words: str, value: float, language: Language) -> tuple[float, str]:
    name, (least, most) = label(words), goal.bounds(language)
    stated = f"{name[0].upper()}{name[1:]}: {_figure(value)}"
    bounds = label("at least {bound}", bound=_figure(least)), label("at most {bound}", bound=_figure(most))
    if not (excess := goal.excess(value, language)):
        return 1, f"{stated} ({', '.join(compress(bounds, map(isfinite, (least, most))))})."
    figures = {"stated": stated, "miss": _figure(abs(excess)), "goal": bounds[excess > 0]}
    credit = goal.credit(value, language)
    if excess > 0:
        return credit, label("{stated}, which is {miss} over the goal of {goal}.", **figures)
    return credit, label("{stated}, which is {miss} under the goal of {goal}.", **figures)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _what_was_printed(output: str) -> str:
    if not (lines := output.strip().splitlines()):
        return label("The program printed nothing.")
    count = label("one line") if len(lines) == 1 else label("{count:,} lines, the last being", count=len(lines))
    return label("The output does not show this. It has {count}: {line}", count=count, line=lines[-1][:80])
