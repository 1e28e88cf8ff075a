"""A lesson's text, and under it what the learner has uncovered: the prediction, the hints and the solution."""

import re
from typing import NamedTuple

from textual.containers import VerticalScroll
from textual.content import Content

from gputui.course.learning.checklist import lettered
from gputui.course.learning.workspace import Workspace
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
    lesson = attempt.lesson
    record, text = workspace.record(lesson), workspace.text(lesson)
    cards = [Card("", text if text.lstrip().startswith("# ") else f"# {one_line(lesson.title)}\n\n{text}")]
    if prediction := lesson.prediction:
        choices = prediction.choices
        guess = record.predicted if record.predicted in range(len(choices)) else None
        if record.passed or (attempt.has_run and (attempt.asked or guess is not None)):
            answer = f"The answer: {choices[prediction.answer]}\n\n{prediction.why}"
            mark = "✔" if guess == prediction.answer else "✖"
            said = "" if guess is None else f"{mark} You said: {choices[guess]}\n\n"
            body = said + (prediction.why if guess == prediction.answer else answer)
        elif guess is None:
            body = "  \n".join(f"{letter}) {choice}" for letter, choice in lettered(prediction).items())
            body += "\n\nPress **F5** to choose, and then see."
        else:
            body = f"You said: {choices[guess]}\n\nPress **F5** to see."
        cards.append(Card("Predict", f"{prediction.question}\n\n{body}", "prediction"))
    for number, hint in enumerate(workspace.hints(lesson), 1):
        cards.append(Card(f"Hint {number} of {len(lesson.hints)}", hint, "hint"))
    if record.passed:
        following = workspace.neighbour(lesson, 1)
        onward = f"**ctrl+n** goes on to: {following.title}" if following else "That was the last lesson."
        cards.append(Card("✔ Passed", f"{lesson.takeaway}\n\n{onward}", "takeaway"))
    if solution := workspace.solution(lesson):
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", solution.text))])
        code = f"{fence}{workspace.language_of(lesson)}\n{solution.text}\n{fence}"
        cards.append(Card("One solution", code, "solution"))
    return cards
