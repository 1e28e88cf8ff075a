"""A lesson's goals and choices as lists, for the screen and the command line alike."""

from string import ascii_lowercase
from typing import Literal, NamedTuple

from gputui.course.checking.verdict import Verdict
from gputui.course.format import Lesson, Prediction
from gputui.course.format.labels import label
from gputui.files.text import one_line
from gputui.kinds import Kind
from gputui.reports.units import format_time

State = Literal["met", "missed", "open"]
SIGNS: dict[State, str] = {"met": "✔", "missed": "✖", "open": "○"}
ENDINGS = {
    "did-not-run": "the program did not run",
    "crashed": "the program crashed",
    "timed-out": "the program took too long",
    Kind.OUT_OF_MEMORY: "the program ran out of memory",
    Kind.TOO_MUCH_OUTPUT: "the program printed too much",
}


class Item(NamedTuple):
    state: State
    text: str
    detail: str = ""


def lettered(prediction: Prediction) -> dict[str, str]:
    """Not numbered, since the choices are often numbers themselves."""
    return dict(zip(ascii_lowercase, prediction.choices, strict=False))


def items_of(lesson: Lesson, verdict: Verdict | None) -> list[Item]:
    if verdict is None:
        return [Item("open", one_line(goal.text)) for goal in lesson.goals]
    items: list[Item] = []
    for goal in verdict.goals:
        repeated = not goal.passed and any(item.detail == goal.detail for item in items)  # One cause is told once.
        items.append(Item("met" if goal.passed else "missed", one_line(goal.text), "" if repeated else goal.detail))
    return items


def headline(verdict: Verdict) -> str:
    if verdict.passed:
        return label("all met: {medal}", medal=label(verdict.medal)) if verdict.medal else label("all met")
    if any(problem.kind == Kind.COMPILE_ERROR for problem in verdict.problems):
        return label("the program does not compile")
    met = sum(goal.passed for goal in verdict.goals)
    return label(ENDINGS.get(verdict.outcome, "{met} of {all} met"), met=met, all=len(verdict.goals))


def payoff(lesson: Lesson, verdict: Verdict, before_us: float | None, best_us: float | None) -> list[str]:
    """What a program that has passed gained, and what is left to gain."""
    if not (lesson.entry and verdict.us):
        return []
    now, lines = format_time(verdict.us * 1000), []
    if before_us:
        gain = f"{before_us / verdict.us:,.1f}"
        start = label("The naive version") if lesson.medals else label("The starter")
        times = {"start": start, "before": format_time(before_us * 1000), "now": now, "gain": gain}
        lines.append(label("{start} takes a modelled {before}, and yours {now}: {gain} times as fast.", **times))
    else:
        lines.append(label("Yours takes a modelled {now}.", now=now))
    if verdict.solution_us:
        lines.append(label("Our solution takes {time}.", time=format_time(verdict.solution_us * 1000)))
    if lesson.medals and verdict.solution_us:
        silver, gold = (
            format_time(verdict.solution_us * 1000 * each) for each in (lesson.medals.silver, lesson.medals.gold)
        )
        best = format_time((best_us or verdict.us) * 1000)
        lines.append(
            label("Silver needs {silver}, and gold {gold}. Your best is {best}.", silver=silver, gold=gold, best=best)
        )
    return lines
