"""Words for the corner of the screen. They may hold users' text, so they are never read as markup."""

from textual.widget import Widget

from gputui.files.text import printable
from gputui.problem import Problem


def say(widget: Widget, message: str, title: str = "", seconds: float = 3) -> None:
    widget.notify(printable(message), title=title, timeout=seconds, markup=False)


def complain(widget: Widget, problem: Problem, title: str = "") -> None:
    widget.notify(explain(problem), title=title, severity="error", timeout=20, markup=False)


def explain(problem: Problem) -> str:
    place = f"Line {problem.places[0].line}: " if problem.places else ""
    return printable(f"{place}{problem.message} {problem.advice}")
