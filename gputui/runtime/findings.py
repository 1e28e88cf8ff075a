"""The problems of one run, each told once."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from gputui.problem import Problem


class Findings:
    """With `counting` or `by_line`, problems of one kind at the same lines are one finding, as the first has it."""

    def __init__(self, tell: Callable[[Problem], None], counting: bool) -> None:
        self._tell = tell
        self._counting = counting
        self._found: dict[Hashable, Problem] = {}
        self.has_error = False

    def add(self, problem: Problem, by_line: bool = False) -> None:
        counted = (self._counting or by_line) and problem.places and problem.severity != "note"
        key = (problem.kind, problem.severity, frozenset(problem.places)) if counted else problem
        self.has_error |= problem.severity == "error"
        if (first := self._found.get(key)) is None:
            self._found[key] = problem
            self._tell(problem)
        elif counted and problem is not first:  # A fault that is reported and then raised is one event.
            self._found[key] = replace(first, count=first.count + problem.count)

    @contextmanager
    def apart(self) -> Iterator[list[Problem]]:
        """Counts the problems of one part of the run, and tells none. They are there at its end."""
        usual, found = (self._tell, self._counting, self._found, self.has_error), list[Problem]()
        self._tell, self._counting, self._found, self.has_error = lambda problem: None, True, {}, False
        try:
            yield found
        finally:
            found += self.all()
            self._tell, self._counting, self._found, self.has_error = usual

    def clear(self) -> None:
        self._found, self.has_error = {}, False

    def all(self) -> list[Problem]:
        return list(self._found.values())
