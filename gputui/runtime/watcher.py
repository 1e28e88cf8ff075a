"""How a lesson's driver follows what a program asks of the runtime."""

from contextlib import AbstractContextManager
from typing import Protocol

from gputui.executor.memory import Ends
from gputui.profile.profile import Direction


class Watcher(Protocol):
    def during(self, call: AbstractContextManager[None]) -> AbstractContextManager[None]:
        """Wraps each API call."""

    def copying(self, direction: Direction, ends: Ends) -> None:
        """The bytes will have moved by the end of the current call."""

    def launching(self) -> AbstractContextManager[None]:
        """Wraps the running of a kernel."""
