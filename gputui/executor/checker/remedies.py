"""Chooses the remedy for a race from its shape."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from gputui.executor import abi, traits
from gputui.executor.checker.flow import AccessFlow
from gputui.executor.dialect import Dialect
from gputui.ir.code import Instruction
from gputui.ir.flow import Loop
from gputui.ir.operations import Op

Circumstance, Distance = abi.Circumstance, abi.Distance


class Race(NamedTuple):
    access: Instruction
    other: Instruction | None
    conflict: Any

    @property
    def pair(self) -> frozenset[Instruction]:
        return frozenset(filter(None, (self.access, self.other)))


def remedies(
    races: Sequence[Race], flow: AccessFlow, dialect: Dialect
) -> dict[frozenset[Instruction], tuple[str, ...]]:
    """For each pair of instructions. A pair has none if it will go when another's remedy is applied."""
    conflicts: defaultdict[frozenset[Instruction], list[Any]] = defaultdict(list)
    for race in races:
        conflicts[race.pair].append(race.conflict)
    # In a reduction or a scan, an element that is another thread's in one round may be one's own in the next.
    reads_others = {
        store
        for pair in conflicts
        for store in pair
        for load in pair.intersection(flow.loads_behind(store))
        if not flow.same_address(load, store)
    }
    found, in_warps = {}, all(race.conflict.distance == Distance.SAME_WARP for race in races)
    for pair, seen in conflicts.items():
        first, *_, second = sorted([*pair, *pair], key=lambda each: flow.position.get(each, 0))
        is_side_effect = flow.same_address(first, second) and not reads_others.isdisjoint(pair)
        found[pair] = () if is_side_effect else _Shape(first, second, seen, in_warps, flow, dialect).remedies()
    return found


class _Shape(NamedTuple):
    first: Instruction
    second: Instruction
    conflicts: list[Any]
    all_in_warps: bool
    """No race of the launch is between different warps."""
    flow: AccessFlow
    dialect: Dialect

    def remedies(self) -> tuple[str, ...]:
        single = self._by_circumstance() or self._for_one_address() or self._between_blocks()
        return (single,) if single else self._barriers()

    def _has(self, circumstance: int) -> bool:
        return any(each.circumstance == circumstance for each in self.conflicts)

    @property
    def _distance(self) -> int:
        return int(max(each.distance for each in self.conflicts))

    def _by_circumstance(self) -> str:
        if self._has(Circumstance.OUT_OF_SCOPE):
            return "An atomic whose name ends in _block is atomic only within one block. Use the plain form."
        if self._has(Circumstance.TEST_THEN_SET):
            return f"Two threads can both find the lock free. Take it in one step, with {self.dialect.atomic_cas}."
        return ""

    def _for_one_address(self) -> str:
        """Each thread runs the same code on the same element."""
        first, second, flow, dialect = self.first, self.second, self.flow, self.dialect
        if second.op is not Op.STORE or first.op is Op.ATOMIC or not flow.same_address(first, second):
            return ""
        if any(flow.same_address(load, second) for load in flow.loads_behind(second)):
            volatile = " volatile does not make an update atomic." if second.is_volatile else ""
            return (
                f"Threads read the old value together, so updates are lost.{volatile} Use an atomic, "
                f"such as {dialect.atomic_add}."
            )
        if first.op is Op.LOAD and traits.steering([first], list(flow.block_of)) and flow.reaches(first, second, []):
            return (
                "Several threads can pass the test before one of them writes. "
                f"Test and set in one step, with {dialect.atomic_cas} or the atomic maximum or minimum."
            )
        if first is second:
            return (
                "Give each thread its own element, or let one thread write this one, "
                "or combine the values with an atomic."
            )
        return ""

    def _between_blocks(self) -> str:
        if self._distance != Distance.OTHER_BLOCK:
            return ""
        reason = f"{self.dialect.syncthreads} orders only one block's threads"
        if Op.LOAD in (self.first.op, self.second.op) and self.first in self.flow.loads_behind(self.second):
            return f"Write the results to a second array: {reason}."
        if any(each.op is Op.ATOMIC and each not in (self.first, self.second) for each in self.flow.block_of):
            return (
                "Split the work into two launches. If an atomic says that data is ready, "
                f"call {self.dialect.threadfence} first."
            )
        return f"Split the work into two launches, or use a second array: {reason}."

    def _barriers(self) -> tuple[str, ...]:
        first, second, flow, dialect = self.first, self.second, self.flow, self.dialect
        is_in_a_warp = self._distance == Distance.SAME_WARP
        if is_in_a_warp and (first.is_volatile or second.is_volatile):
            return (
                "Since Volta a warp's lanes need not keep in step, volatile or not. "
                f"Read into a variable, call {dialect.syncwarp}, write, and call it again; or use shuffles.",
            )
        common = [loop for loop in flow.loops_around(first) if loop in flow.loops_around(second)]
        again = next(
            (loop for depth, loop in reversed(list(enumerate(common))) if flow.reaches(second, first, common[:depth])),
            None,
        )
        is_forward, feeds = flow.reaches(first, second, common), first in flow.loads_behind(second)
        barrier = dialect.syncthreads + (
            f" (within one warp, {dialect.syncwarp} is enough)" if self.all_in_warps else ""
        )
        found = []
        if is_forward and feeds and (self._has(Circumstance.SAME_PASS) or not again):
            found.append(
                f"Read the other thread's element into a variable, call {barrier} outside any branch, and then write."
            )
        elif is_forward and not feeds:
            inner = next((loop for loop in flow.loops_around(second) if loop not in common), None)
            place = f"the loop on {_line(inner)}" if inner else _line(second)
            found.append(
                f"Put {barrier} after {_line(first)} and before {place}, where every thread of the block reaches it."
            )
        if again:
            why = (
                "Each round reads what the one before it wrote"
                if feeds
                else "A thread can begin the next pass while others are still in this one"
            )
            found.append(f"{why}: put {barrier} at the end of the loop on {_line(again)}, outside any branch.")
        return tuple(found) or (
            f"They are on different paths. Move one of them to after a {dialect.syncthreads} that follows the branch.",
        )


def _line(of: Instruction | Loop) -> str:
    location = (of.header.instructions[-1] if isinstance(of, Loop) else of).location
    return f"line {location.line}" if location else "the other line"
