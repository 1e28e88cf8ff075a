"""What a teacher should know of the class as a whole: the goals that it missed, and the programs that are alike."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from gputui.course.format import Lesson
from gputui.course.grading.marks import Mark
from gputui.files.text import one_line


class Summary:
    def __init__(self, lessons: list[Lesson]) -> None:
        self.statuses: Counter[str] = Counter()
        self._lessons = lessons
        self._checked: Counter[str] = Counter()
        self._missed: Counter[tuple[str, str]] = Counter()
        self._authors: dict[tuple[str, str], list[str]] = defaultdict(list)

    def add(self, student: str, marks: list[Mark]) -> None:
        for lesson, mark in zip(self._lessons, marks, strict=True):
            self.statuses[mark.status] += 1
            self._checked[lesson.id] += bool(mark.goals)
            self._missed.update((lesson.id, goal.text) for goal in mark.goals if not (goal.passed or goal.is_waiting))
            if mark.likeness:
                self._authors[lesson.id, mark.likeness].append(student)

    def missed_goals(self) -> list[str]:
        """The commonest first. A goal that only waits for right results is not counted."""
        return [
            one_line(f"{count} of {self._checked[lesson]} missed, in {lesson}: {text}")
            for (lesson, text), count in self._missed.most_common()
        ]

    def identical(self) -> list[str]:
        groups = sorted((lesson, names) for (lesson, _), names in self._authors.items() if len(names) > 1)
        return [one_line(f"{lesson}: {', '.join(names)}") for lesson, names in groups]

    def lines(self) -> Iterator[str]:
        yield from ("Goals that were missed", *(self.missed_goals() or ["None."]), "")
        yield "Identical programs, but for spaces and comments. Where the gap is short, honest ones may be alike."
        yield from self.identical() or ["None."]
