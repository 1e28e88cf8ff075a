"""Finds the launches that need not be run: those that repeat one which left memory as it found it, or as it now is."""

from collections import OrderedDict
from dataclasses import dataclass, field

import numpy as np

from gputui.executor.costing.estimator import Footage
from gputui.executor.kernel import Kernel, LaunchConfig
from gputui.executor.memory import ONLY_READ, Allocation, Bytes, Memory
from gputui.executor.plan import Plan

Key = tuple[Kernel, LaunchConfig, bytes]
ONLY_STORED = 2
KEPT_LAUNCHES = 16


@dataclass(eq=False)
class Earlier:
    plan: Plan
    footage: Footage
    depth: int
    accesses: dict[Allocation, int]
    writes: list[int]
    """Each allocation's count, just after it."""
    is_settled: bool
    """Running it again would change nothing."""
    repeats: int
    before: list[tuple[Bytes, Bytes]] = field(default_factory=list)

    @property
    def is_current(self) -> bool:
        return self.writes == [each.writes for each in self.accesses]


class Repeats:
    """A launch that reads none of the arrays that it writes is settled at once. Any other is compared with a copy of
    them, on its first, second, fourth and eighth repeat, and so on."""

    def __init__(self, memory: Memory, is_on: bool) -> None:
        self.is_on = is_on
        self._memory = memory
        self._earlier: OrderedDict[Key, Earlier] = OrderedDict()

    def find(self, key: Key) -> Earlier | None:
        """If there is none, the launch must be run, and then be given to `note`."""
        if (earlier := self._earlier.get(key)) is None or not earlier.is_current:
            self._earlier.pop(key, None)
            return None
        if not earlier.is_settled and earlier.repeats.bit_count() == 1:
            earlier.before = self._memory.snapshot(each for each, how in earlier.accesses.items() if how != ONLY_READ)
        return earlier if earlier.is_settled else None

    def note(
        self, key: Key, plan: Plan, footage: Footage, depth: int, accesses: dict[Allocation, int], is_clean: bool
    ) -> None:
        earlier = self._earlier.pop(key, None)
        if not (self.is_on and is_clean and plan.kernel.is_repeatable) or any(each.is_on_host for each in accesses):
            return
        is_settled = all(how in (ONLY_READ, ONLY_STORED) for how in accesses.values())
        if earlier and earlier.before and earlier.accesses == accesses:
            is_settled = all(np.array_equal(now, before) for now, before in earlier.before)
        writes, repeats = [each.writes for each in accesses], 1 + earlier.repeats if earlier else 1
        self._earlier[key] = Earlier(plan, footage, depth, accesses, writes, is_settled, repeats)
        if len(self._earlier) > KEPT_LAUNCHES:
            self._earlier.popitem(last=False)

    def forget(self, allocation: Allocation) -> None:
        """Lest a freed array be kept alive."""
        for key in [key for key, each in self._earlier.items() if allocation in each.accesses]:
            del self._earlier[key]
