"""A lesson's goals and choices as lists, for the screen and the command line alike."""

from string import ascii_lowercase
from typing import Literal, NamedTuple

from gputui.course.checking.verdict import Verdict
from gputui.course.format import Lesson, Prediction
from gputui.files.text import one_line
from gputui.kinds import Kind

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
        return "all met"
    if any(problem.kind == Kind.COMPILE_ERROR for problem in verdict.problems):
        return "the program does not compile"
    return ENDINGS.get(verdict.outcome) or f"{sum(goal.passed for goal in verdict.goals)} of {len(verdict.goals)} met"
