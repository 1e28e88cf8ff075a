"""Where memory was freed, for the messages about its later use. Every kind of run keeps this."""

from collections import deque

import numpy as np
from msgspec.structs import replace

from gputui.executor.memory import Allocation
from gputui.kinds import Kind
from gputui.problem import Place, Problem

KEPT_FREES = 4096


class Frees:
    def __init__(self) -> None:
        self._latest_first: deque[tuple[range, Place | None]] = deque(maxlen=KEPT_FREES)

    def add(self, allocation: Allocation, place: Place | None) -> None:
        self._latest_first.appendleft((range(allocation.address, allocation.address + allocation.size), place))

    def place_of(self, address: int) -> Place | None:
        return next((place for span, place in self._latest_first if address in span), None)

    def with_host_lines(self, problem: Problem, launch: Place | None, parameters: bytes) -> Problem:
        """A kernel that was given a bad pointer is not to blame, so the lines that gave it and freed it are added."""
        if problem.kind not in (Kind.HOST_POINTER_ON_DEVICE, Kind.USE_AFTER_FREE):
            return problem
        words = np.frombuffer(parameters, np.uint64, len(parameters) // 8).tolist()
        free = next(filter(None, map(self.place_of, words)), None) if problem.kind == Kind.USE_AFTER_FREE else None
        return replace(problem, places=problem.places + tuple(filter(None, (launch, free))))
