"""Holds the program at a launch while the stepper looks at it."""

from collections.abc import Callable
from math import prod

from gputui.executor.executor import Executor
from gputui.problem import Place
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
        locations = {each.location for each in work.kernel.program.instructions() if each.location}
        own, lines, sought = {Place(*each).absolute() for each in locations}, self._until.lines, self._until.seek
        if not own or (lines is not None and own.isdisjoint(lines)):
            return
        if sought and sought.block_number >= prod(work.config.grid):
            return
        request: Seek | Resume = sought or Seek(lines=lines or frozenset())
        while isinstance(request, Seek):
            steps = self._executor.replay(work.kernel, work.config, work.parameters, request, self._launches)
            if request is sought and not steps.found:
                return
            request = self._show(steps)
        self._until = request
