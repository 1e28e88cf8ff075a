"""Where memory was freed, for the messages about its later use. Every kind of run keeps this."""

from collections import deque

import numpy as np
from msgspec.structs import replace

from gputui.executor.memory import Allocation
from gputui.kinds import Kind
from gputui.problem import Place, Problem
from gputui.runtime.work import Launch

KEPT_FREES = 4096
BAD_POINTERS = (Kind.HOST_POINTER_ON_DEVICE, Kind.USE_AFTER_FREE, Kind.WRONG_GPU)


class Frees:
    def __init__(self) -> None:
        self._latest_first: deque[tuple[range, Place | None]] = deque(maxlen=KEPT_FREES)

    def add(self, allocation: Allocation, place: Place | None) -> None:
        self._latest_first.appendleft((range(allocation.address, allocation.address + allocation.size), place))

    def place_of(self, address: int) -> Place | None:
        return next((place for span, place in self._latest_first if address in span), None)

    def with_host_lines(self, problem: Problem, call: Place | None, launch: Launch) -> Problem:
        """A library's kernel, or one given a bad pointer, is not to blame: the call and the free are added."""
        if problem.kind not in BAD_POINTERS and not launch.kernel.library:
            return problem
        words = np.frombuffer(launch.parameters, np.uint64, len(launch.parameters) // 8).tolist()
        free = next(filter(None, map(self.place_of, words)), None) if problem.kind == Kind.USE_AFTER_FREE else None
        return replace(problem, places=problem.places + tuple(filter(None, (call, free))))
