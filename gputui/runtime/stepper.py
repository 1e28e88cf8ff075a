"""Holds the program at a launch while the stepper looks at it."""

from collections.abc import Callable

from gputui.executor.executor import Executor
from gputui.profile.stepping import Resume, Seek, Steps
from gputui.runtime.observer import Observer
from gputui.runtime.work import Launch, Work


class Stepper(Observer):
    def __init__(self, executor: Executor, until: Resume, show: Callable[[Steps], Seek | Resume]) -> None:
        self._executor = executor
        self._until = until
        self._show = show
        self._launches = 0

    def before(self, work: Work) -> None:
        if not isinstance(work, Launch):
            return
        self._launches += 1
        own = {each.location.line for each in work.kernel.program.instructions() if each.location}
        if not own or (self._until.lines is not None and own.isdisjoint(self._until.lines)):
            return
        request: Seek | Resume = Seek(lines=self._until.lines or frozenset())
        while isinstance(request, Seek):
            request = self._show(
                self._executor.replay(work.kernel, work.config, work.parameters, request, self._launches)
            )
        self._until = request
