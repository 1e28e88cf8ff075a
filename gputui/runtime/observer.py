"""How a tool follows what a program asks of the runtime."""

from gputui.executor.memory import Allocation
from gputui.runtime.timeline import Event, Stream
from gputui.runtime.work import Done, Work


class Observer:
    """The recorder, the checker, the stepper and a lesson's harness each override the hooks that they need."""

    def call_began(self) -> None: ...

    def call_ended(self) -> None: ...

    def before(self, work: Work) -> None: ...

    def after(self, done: Done) -> None: ...

    def host_waited(self, what: Stream | Event | None) -> None:
        """The host code that runs next can count on a stream, an event or the whole device being done."""

    def stream_created(self) -> None: ...

    def allocated(self, allocation: Allocation) -> None: ...

    def released(self, allocation: Allocation) -> None: ...
