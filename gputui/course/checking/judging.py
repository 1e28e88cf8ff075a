"""Holds what a check saw against each of a lesson's goals."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from gputui.course.checking.verdict import GoalResult
from gputui.course.format import Lesson
from gputui.course.format.goals import Budget, Clean, Goal, Language, NoAdvice, Prints, ResultsGoal, in_language
from gputui.course.format.measures import MEASURES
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


def judge(lesson: Lesson, evidence: Evidence) -> list[GoalResult]:
    """An empty kernel is clean and fast, so nothing counts until the results are right."""
    results = []
    for goal in lesson.goals:
        met, detail = _weigh(goal, evidence)
        if met and (evidence.failure or evidence.difference):
            met, detail = False, f"{NOT_REACHED if evidence.failure else WAITING} {detail}".strip()
        if detail == NOT_REACHED and goal is lesson.goals[0]:
            detail = evidence.failure
        results.append(GoalResult(goal.id, goal.text, met, detail, goal.points, goal.points * met))
    return results


def in_brief(problem: Problem) -> str:
    where = "".join(f" ({PurePath(place.file).name}:{place.line})" for place in problem.places[:1])
    advice = f" {problem.advice}" if problem.kind in (Kind.MISSING_ENTRY, Kind.WRONG_ENTRY) else ""
    return problem.message.partition("\n")[0] + where + advice


def _weigh(goal: Goal, evidence: Evidence) -> tuple[bool, str]:
    match goal:
        case ResultsGoal():
            return not (wrong := evidence.difference or evidence.failure), wrong
        case Clean():
            return not evidence.bugs, next(iter(evidence.bugs), "")
        case Budget() if evidence.profile:
            return _weigh_budget(goal, evidence.profile, evidence.language)
        case Prints() if evidence.profile:
            if re.search(in_language(goal.pattern, evidence.language), evidence.output, re.MULTILINE):
                return True, ""
            return False, _what_was_printed(evidence.output)
        case NoAdvice() if evidence.profile:
            found = [advice for advice in advise(evidence.profile) if advice.kind == goal.advice]
            return not found, f"{found[0].title}. {found[0].evidence}" if found else ""
    return False, NOT_REACHED


def _weigh_budget(goal: Budget, profile: Profile, language: Language) -> tuple[bool, str]:
    measure = MEASURES[goal.measure]
    value, bounds = measure.of(profile), []
    stated = f"{measure.words[0].upper()}{measure.words[1:]}: {_figure(value)}"
    for words, way, sign, limit in (("at least", "under", -1, goal.at_least), ("at most", "over", 1, goal.at_most)):
        if limit is not None:
            bound = in_language(limit, language)
            if (miss := sign * (value - bound)) > 0:
                return False, f"{stated}, which is {_figure(miss)} {way} the goal of {words} {_figure(bound)}."
            bounds.append(f"{words} {_figure(bound)}")
    return True, f"{stated} ({', '.join(bounds)})."


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _what_was_printed(output: str) -> str:
    if not (lines := output.strip().splitlines()):
        return "The program printed nothing."
    count = "one line" if len(lines) == 1 else f"{len(lines):,} lines, the last being"
    return f"The output does not show this. It has {count}: {lines[-1][:80]}"
