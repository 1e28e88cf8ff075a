"""A lesson's text, and under it what the learner has uncovered: the prediction, the hints and the solution."""

import re
from typing import NamedTuple

from textual.containers import VerticalScroll
from textual.content import Content

from gputui.course.format import Prediction
from gputui.course.format.labels import label
from gputui.course.learning.checklist import lettered, payoff
from gputui.course.learning.workspace import MEDAL_SIGNS, Workspace
from gputui.files.text import one_line
from gputui.tui.learn.attempt import Attempt
from gputui.tui.learn.prose import Prose


class Card(NamedTuple):
    title: str
    markdown: str
    kind: str = "text"


class Page(VerticalScroll):
    def __init__(self) -> None:
        super().__init__()
        self._shown: dict[Card, Prose] = {}

    async def show(self, cards: list[Card], turn_to: str | None = None) -> None:
        """Cards that are there already stay, and so does the reader's place, unless a kind of card is asked for."""
        async with self.batch():
            for gone in self._shown.keys() - set(cards):
                await self._shown.pop(gone).remove()
            for place, card in enumerate(cards):
                if card not in self._shown:
                    prose = self._shown[card] = Prose(card.markdown).add_class(card.kind)
                    prose.border_title = Content(card.title)
                    await self.mount(prose, before=place if place < len(self.children) else None)
        if wanted := [self._shown[card] for card in cards if card.kind == turn_to]:
            self.call_after_refresh(self.scroll_to_widget, wanted[-1], top=True, animate=False)


def cards_of(workspace: Workspace, attempt: Attempt) -> list[Card]:
    lesson, notice = attempt.lesson, workspace.course.notice
    text = workspace.text(lesson)
    text = text if text.lstrip().startswith("# ") else f"# {one_line(lesson.title)}\n\n{text}"
    cards = [Card("", f"{text}\n\n*{notice}*" if notice else text)]
    if lesson.prediction:
        cards.append(Card(label("Predict"), _prediction(lesson.prediction, workspace, attempt), "prediction"))
    for number, hint in enumerate(workspace.hints(lesson), 1):
        cards.append(Card(label("Hint {number} of {all}", number=number, all=len(lesson.hints)), hint, "hint"))
    if workspace.record(lesson).passed:
        cards.append(_passed(workspace, attempt))
    if diff := workspace.solution_diff(lesson):
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", diff))])
        cards.append(Card(label("One solution, against the starter"), f"{fence}diff\n{diff}\n{fence}", "solution"))
    return cards


def _prediction(prediction: Prediction, workspace: Workspace, attempt: Attempt) -> str:
    record, choices = workspace.record(attempt.lesson), prediction.choices
    guess = record.predicted if record.predicted in range(len(choices)) else None
    said = "" if guess is None else label("You said: {choice}", choice=choices[guess])
    if record.passed or (attempt.has_run and (attempt.asked or guess is not None)):
        answer = label("The answer: {choice}", choice=choices[prediction.answer])
        parts = [f"✔ {said}"] if guess == prediction.answer else [said and f"✖ {said}", answer]
        parts.append(prediction.why)
    elif guess is None:
        listed = "  \n".join(f"{letter}) {choice}" for letter, choice in lettered(prediction).items())
        parts = [listed, label("Press **F5** to choose, and then see.")]
    else:
        parts = [said, label("Press **F5** to see.")]
    return "\n\n".join(filter(None, (prediction.question, *parts)))


def _passed(workspace: Workspace, attempt: Attempt) -> Card:
    lesson, verdict = attempt.lesson, attempt.verdict
    record, following = workspace.record(lesson), workspace.neighbour(lesson, 1)
    best = record.best_us.get(workspace.language_of(lesson))
    times = payoff(lesson, verdict, attempt.before_us, best) if verdict and verdict.passed else []
    onward = (
        label("**ctrl+n** goes on to: {title}", title=following.title)
        if following
        else label("That was the last lesson.")
    )
    title = (
        f"{MEDAL_SIGNS[record.medal]} {label(record.medal).capitalize()}" if record.medal else f"✔ {label('Passed')}"
    )
    return Card(title, "\n\n".join(filter(None, (" ".join(times), lesson.takeaway, onward))), "takeaway")
