"""Holds the program at a launch while the stepper looks at it."""

from collections.abc import Callable

from gputui.executor.executor import Executor
from gputui.executor.kernel import Kernel, LaunchConfig
from gputui.profile.stepping import Resume, Seek, Steps


class Pauses:
    def __init__(self, executor: Executor, until: Resume, show: Callable[[Steps], Seek | Resume]) -> None:
        self._executor = executor
        self._until = until
        self._show = show
        self._launches = 0

    def before(self, kernel: Kernel, shape: LaunchConfig, parameters: bytes) -> None:
        self._launches += 1
        own = {each.location.line for each in kernel.program.instructions() if each.location}
        if not own or (self._until.lines is not None and own.isdisjoint(self._until.lines)):
            return
        request: Seek | Resume = Seek(lines=self._until.lines or frozenset())
        while isinstance(request, Seek):
            request = self._show(self._executor.replay(kernel, shape, parameters, request, self._launches))
        self._until = request
