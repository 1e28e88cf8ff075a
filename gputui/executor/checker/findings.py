"""Puts the checker's findings into words: who did what to which element, why that is wrong, and the usual fix."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import prod
from typing import Any, NamedTuple

from msgspec.structs import replace

from gputui.device.spec import Device
from gputui.executor import abi
from gputui.executor.faults import GUARD, VERBS, bad_access, coordinates, who
from gputui.executor.kernel import Kernel, LaunchConfig, place_of
from gputui.executor.memory import Memory
from gputui.ir.code import Location
from gputui.kinds import Kind
from gputui.problem import Problem, Severity

FaultKind, Mode = abi.FaultKind, abi.Mode
EARLY_READS = {Kind.RACE_SHARED: Kind.UNINITIALIZED_SHARED, Kind.RACE_GLOBAL: Kind.UNINITIALIZED_GLOBAL}
SAME_BARRIER = "Move the barrier out of the branch or loop, and guard only the work."


@dataclass
class LaunchContext:
    """The launch in which the findings were made."""

    kernel: Kernel
    config: LaunchConfig
    parameters: bytes
    memory: Memory
    device: Device
    lines: list[Location | None]
    block_bits: int
    texts: list[str] = field(default_factory=list)

    def element(self, address: int, width: int) -> tuple[str, str]:
        """The kind of memory, and the element as the kernel would name it."""
        for array in self.kernel.layout.with_dynamic(self.config.dynamic_shared):
            if 0 <= address - array.address < array.size:
                return array.space, f"element {(address - array.address) // width:,} of {array.name}"
        allocation = self.memory.find(address)
        assert allocation
        name = allocation.name or f"the array allocated on line {allocation.place.line if allocation.place else '?'}"
        start = allocation.address
        for offset, parameter in self.kernel.program.pointer_names.items():
            if start <= (pointer := int.from_bytes(self.parameters[offset : offset + 8], "little")) <= address:
                name, start = parameter, pointer
        return "global", f"element {(address - start) // width:,} of {name}"


class Message(NamedTuple):
    kind: Kind
    description: str
    advice: str
    severity: Severity = "error"
    other_place: Location | None = None


def problems(findings: Sequence[Any], context: LaunchContext, peek_lines: set[int]) -> list[Problem]:
    """One for each kind and set of lines. `peek_lines` read an address only to decide on an atomic."""
    merged: dict[object, Problem] = {}
    worded = [
        (each, DESCRIBERS[each.fault.kind](each, context))
        for each in findings
        if not _excused(each, context, peek_lines)
    ]
    for finding, words in sorted(
        worded, key=lambda pair: (pair[1].severity, pair[0].fault.kind != FaultKind.BAD_INDEX)
    ):
        own = context.kernel.widened.sites[finding.fault.site].instruction.location
        places = tuple(sorted({place for each in (own, words.other_place) if (place := place_of(each))}))
        message = f"In {context.kernel.name}, {who(finding.fault, context.config)} {words.description}."
        first = merged.setdefault(
            (words.kind, places), Problem(words.kind, message, words.advice, places, words.severity, 0)
        )
        merged[words.kind, places] = replace(first, count=first.count + finding.count)

    # A read that comes too early also finds nothing there yet, but the race is the bug.
    racing = {
        (EARLY_READS[each.kind], place)
        for each in merged.values()
        if each.kind in EARLY_READS and each.severity == "error"
        for place in each.places
    }
    return _joined([each for each in merged.values() if racing.isdisjoint((each.kind, at) for at in each.places)])


def _joined(found: list[Problem]) -> list[Problem]:
    """Races that share a line are usually one missing barrier."""
    joined: list[Problem] = []
    for problem in found:
        for number, earlier in enumerate(joined):
            places = {*earlier.places, *problem.places}
            overlap = len(places) < len(earlier.places) + len(problem.places)
            if (earlier.kind, earlier.severity) == (problem.kind, problem.severity) and overlap and len(places) <= 4:
                joined[number] = replace(earlier, places=tuple(sorted(places)), count=earlier.count + problem.count)
                break
        else:
            joined.append(problem)
    return joined


def _conflict(finding: Any) -> Any:
    return abi.Conflict.from_buffer_copy(finding.variety.to_bytes(8, "little"))


def _excused(finding: Any, context: LaunchContext, peek_lines: set[int]) -> bool:
    if finding.fault.kind != FaultKind.RACE:
        return False
    conflict, site = _conflict(finding), context.kernel.widened.sites[finding.fault.site]
    if conflict.same_warp and conflict.mode == conflict.other_mode == Mode.VOLATILE:
        return context.device.compute_capability < (7, 0)  # Until Volta a warp did run in lockstep.
    if site.access == abi.Access.LOAD:
        return conflict.other_mode == Mode.INDIVISIBLE and site.instruction.location in (
            context.lines[n] for n in peek_lines
        )
    return conflict.mode == Mode.INDIVISIBLE and not conflict.other_wrote and conflict.other_line in peek_lines


def _race(finding: Any, context: LaunchContext) -> Message:
    fault, conflict = finding.fault, _conflict(finding)
    site, other_place = context.kernel.widened.sites[fault.site], context.lines[conflict.other_line]
    space, element = context.element(fault.values[0], site.width)
    block, thread = divmod(fault.values[1], 1 << context.block_bits)
    other = f"thread {coordinates(thread, context.config.block)} of "
    other += "the same block" if block == fault.block else f"block {coordinates(block, context.config.grid)}"
    verb = "read" if not conflict.other_wrote else "updated" if conflict.other_mode == Mode.INDIVISIBLE else "wrote"
    here, there = (f" on line {each.line}" if each else "" for each in (site.instruction.location, other_place))
    description = f"{VERBS[site.access]} {element}{here}, and {other} {verb} it{there}"
    kind = Kind.RACE_SHARED if space == "shared" else Kind.RACE_GLOBAL
    if conflict.unfenced:
        advice = "Call threadfence() before releasing the lock, so that the next holder sees what this one did."
        return Message(kind, f"{description}, under a lock that has no fence", advice, "warning", other_place)
    if conflict.same_value or Mode.HARMLESS in (conflict.mode, conflict.other_mode):
        advice = "That is harmless only while the order does not matter. An atomic would make it certain."
        return Message(
            kind,
            f"{description}, with nothing to order them; the writes agree on the value",
            advice,
            "warning",
            other_place,
        )
    description += ". Nothing orders the two, so the result depends on which comes first"
    return Message(kind, description, _remedy(finding, conflict, context, block == fault.block), "error", other_place)


def _remedy(finding: Any, conflict: Any, context: LaunchContext, same_block: bool) -> str:
    site = context.kernel.widened.sites[finding.fault.site]
    if conflict.same_warp and conflict.mode == Mode.VOLATILE:
        return "Since Volta a warp's lanes need not keep in step, volatile or not. Add syncwarp(), or use shuffles."
    if context.lines[conflict.other_line] == site.instruction.location:
        return "To add to one element, use an atomic. Otherwise give each its own, or read, synchronise, then write."
    if same_block and context.element(finding.fault.values[0], 1)[0] == "shared":
        within_a_warp = " Within one warp, syncwarp() is enough." if conflict.same_warp else ""
        return f"Put a syncthreads() between the two, where every thread of the block reaches it.{within_a_warp}"
    if context.kernel.has_atomics:
        return "Split the work into two launches. If an atomic says that data is ready, call threadfence() first."
    return (
        "Write to a second array, or split the work into two launches. syncthreads() orders only one block's threads."
    )


def _uninitialised(finding: Any, context: LaunchContext) -> Message:
    site = context.kernel.widened.sites[finding.fault.site]
    space, element = context.element(finding.fault.values[0], site.width)
    advice = {
        "shared": "Shared memory starts out full of leftovers. Fill every element used, then call syncthreads().",
        "global": "New device memory is often zero, but only by luck. Copy data in or clear it before the launch.",
    }
    return Message(
        Kind.UNINITIALIZED_SHARED if space == "shared" else Kind.UNINITIALIZED_GLOBAL,
        f"{VERBS[site.access]} {element}, which nothing has written",
        advice[space],
    )


def _bad_access(finding: Any, context: LaunchContext) -> Message:
    wording = bad_access(finding.fault, context.kernel, context.config, context.memory)
    return Message(wording.kind, wording.description, wording.advice)


def _bad_index(finding: Any, context: LaunchContext) -> Message:
    return Message(Kind.OUT_OF_BOUNDS, f"used a bad index: {context.texts[finding.fault.values[0]]}", GUARD)


def _missed_barrier(finding: Any, context: LaunchContext) -> Message:
    description = (
        f"never reached this barrier, where {finding.fault.values[0]} of {prod(context.config.block)} threads waited"
    )
    why = "Newer GPUs let threads that have exited off, but CUDA does not promise it, and their work is left undone."
    return Message(Kind.BARRIER_DIVERGENCE, description, f"{why} {SAME_BARRIER}")


def _two_barriers(finding: Any, context: LaunchContext) -> Message:
    other = context.kernel.widened.sites[finding.variety].instruction.location
    description = (
        "waited at one barrier while others of its block waited at another, which can hang or let them pass too early"
    )
    return Message(Kind.BARRIER_DIVERGENCE, description, SAME_BARRIER, other_place=other)


def _missed_grid_barrier(finding: Any, context: LaunchContext) -> Message:
    blocks = f"{finding.fault.values[0]} of {prod(context.config.grid)} blocks"
    description = f"waited at a grid barrier that only {blocks} reached, which hangs a GPU"
    return Message(Kind.BARRIER_DIVERGENCE, description, SAME_BARRIER)


def _wrong_mask(finding: Any, context: LaunchContext) -> Message:
    fault = finding.fault
    mask, lane = f"the mask {fault.values[0]:#010x}", fault.values[1]
    description = {
        FaultKind.NOT_IN_MASK: f"gave {mask}, which leaves out its own lane, {fault.thread % 32}",
        FaultKind.MISSING_LANE: f"gave {mask}, but lane {lane} does not come to this call",
        FaultKind.ABSENT_SOURCE: (
            f"gave {mask} and read from lane {lane}, which takes no part, so the value is undefined"
        ),
    }[fault.kind]
    advice = (
        "Let the whole warp make the call, with a neutral value in idle lanes, or get the mask from ballot_sync first."
    )
    outside_the_mask = fault.kind == FaultKind.ABSENT_SOURCE and not finding.variety  # Often the value is never used.
    return Message(Kind.WARP_MASK, description, advice, "warning" if outside_the_mask else "error")


DESCRIBERS: dict[int, Callable[[Any, LaunchContext], Message]] = {
    **dict.fromkeys((FaultKind.WILD_ADDRESS, FaultKind.MISALIGNED, FaultKind.READ_ONLY), _bad_access),
    **dict.fromkeys((FaultKind.NOT_IN_MASK, FaultKind.MISSING_LANE, FaultKind.ABSENT_SOURCE), _wrong_mask),
    FaultKind.BAD_INDEX: _bad_index,
    FaultKind.RACE: _race,
    FaultKind.UNINITIALISED: _uninitialised,
    FaultKind.MISSED_BARRIER: _missed_barrier,
    FaultKind.TWO_BARRIERS: _two_barriers,
    FaultKind.MISSED_GRID_BARRIER: _missed_grid_barrier,
}
