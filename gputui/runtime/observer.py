"""How a tool follows what a program asks of the runtime."""

from gputui.executor.memory import Allocation
from gputui.runtime.timeline import Awaited
from gputui.runtime.work import Done, Work


class Observer:
    """The recorder, the checker, the stepper and a lesson's harness each override the hooks that they need."""

    def call_began(self) -> None: ...

    def call_ended(self) -> None: ...

    def before(self, work: Work) -> None: ...

    def after(self, done: Done) -> None: ...

    def host_waited(self, what: Awaited) -> None:
        """The host code that runs next can count on a stream, an event or a whole GPU being done."""

    def stream_created(self) -> None: ...

    def allocated(self, allocation: Allocation) -> None: ...

    def released(self, allocation: Allocation) -> None: ...


class Observed:
    """Inside `with Observed(observers):` the runtime is at work, and not the program."""

    def __init__(self, observers: list[Observer]) -> None:
        self._observers = observers

    def __enter__(self) -> None:
        for observer in self._observers:
            observer.call_began()

    def __exit__(self, *exception: object) -> None:
        for observer in self._observers:
            observer.call_ended()
