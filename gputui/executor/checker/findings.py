"""Puts the checker's findings into words: who did what to which element, why that is wrong, and the usual fix."""

from collections.abc import Callable, Sequence
from ctypes import c_int64
from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple

from gputui.executor import abi
from gputui.executor.checker.notes import Notes, block_bits_of
from gputui.executor.checker.remedies import Race, remedies
from gputui.executor.context import LaunchContext
from gputui.executor.faults import VERBS, bad_access
from gputui.executor.kernel import place_of
from gputui.executor.layout import PlacedArray
from gputui.executor.overruns import BadIndex, cause
from gputui.ir.code import Instruction, Location
from gputui.ir.operations import Op
from gputui.kinds import Kind
from gputui.problem import Moment, Place, Problem, Severity
from gputui.profile.profile import coordinates

FaultKind, Mode, Circumstance = abi.FaultKind, abi.Mode, abi.Circumstance
EARLY_READS = {Kind.RACE_SHARED: Kind.UNINITIALIZED_SHARED, Kind.RACE_GLOBAL: Kind.UNINITIALIZED_GLOBAL}
SAME_BARRIER = "Move the barrier out of the branch or loop, and guard only the work."
MOST_LINES, MOST_REMEDIES = 4, 3


class Message(NamedTuple):
    kind: Kind
    description: str
    advice: tuple[str, ...]
    severity: Severity = "error"
    other_place: Location | None = None


@dataclass
class Group:
    """Findings that are told as one, in the words of the first."""

    message: Message
    text: str
    places: set[Place]
    advice: dict[str, None]
    count: int
    moment: Moment | None

    def takes(self, message: Message, places: set[Place]) -> bool:
        """Races that share a line are usually one missing barrier."""
        is_alike = (self.message.kind, self.message.severity) == (message.kind, message.severity)
        return is_alike and (
            places == self.places or (bool(places & self.places) and len(places | self.places) <= MOST_LINES)
        )

    def problem(self) -> Problem:
        advice = " ".join(list(self.advice)[: MOST_REMEDIES if self.message.kind in EARLY_READS else 1])
        return Problem(
            self.message.kind,
            self.text,
            advice,
            tuple(sorted(self.places)),
            self.message.severity,
            self.count,
            self.moment,
        )


def problems(
    findings: Sequence[Any], context: LaunchContext, notes: Notes, peeks: set[Instruction | None]
) -> list[Problem]:
    """`peeks` are the loads that read an address only to decide on an atomic."""
    sites = context.kernel.widened.sites
    worded = [
        (each, DESCRIBERS[each.fault.kind](each, context)) for each in findings if each.fault.kind != FaultKind.RACE
    ]
    worded += _races([each for each in findings if each.fault.kind == FaultKind.RACE], context, notes, peeks)
    placed = [
        (
            finding,
            message,
            set(filter(None, map(place_of, (sites[finding.fault.site].instruction.location, message.other_place)))),
        )
        for finding, message in sorted(
            worded, key=lambda pair: (pair[1].severity, pair[0].fault.kind != FaultKind.BAD_INDEX, not pair[1].advice)
        )
    ]
    # A read that comes too early also finds nothing there yet, but the race is the bug.
    racing = {
        (EARLY_READS[message.kind], place)
        for _, message, places in placed
        if message.kind in EARLY_READS and message.severity == "error"
        for place in places
    }
    groups: list[Group] = []
    for finding, message, places in placed:
        is_covered = any(
            each.message.kind == message.kind and places <= each.places
            for each in groups
            if each.message.severity == "error"
        )
        if not racing.isdisjoint((message.kind, place) for place in places) or (
            is_covered and message.severity == "warning"
        ):
            continue
        if not (group := next((each for each in groups if each.takes(message, places)), None)):
            text = f"In {context.kernel.name}, {context.who(finding.fault)} {message.description}."
            moment = context.moment(finding.fault, sites[finding.fault.site].instruction)
            groups.append(group := Group(message, text, set(), {}, 0, moment))
        group.places |= places
        group.advice |= dict.fromkeys(message.advice)
        group.count += finding.count
    return [group.problem() for group in groups]


def _races(
    findings: list[Any], context: LaunchContext, notes: Notes, peeks: set[Instruction | None]
) -> list[tuple[Any, Message]]:
    races = []
    for finding in findings:
        conflict = abi.Conflict.from_buffer_copy(finding.variety.to_bytes(8, "little"))
        race = Race(
            context.kernel.widened.sites[finding.fault.site].instruction, notes.peers[conflict.other_peer], conflict
        )
        if not _is_allowed(race, context, peeks):
            races.append((finding, race))
    cures = remedies([race for _, race in races if not _caveat(race, context)], notes.flow, context.kernel.dialect)
    return [(finding, _race(finding.fault, race, context, cures.get(race.pair, ()))) for finding, race in races]


def _is_allowed(race: Race, context: LaunchContext, peeks: set[Instruction | None]) -> bool:
    access, other, conflict = race
    if conflict.distance == abi.Distance.SAME_WARP and access.is_volatile and other and other.is_volatile:
        is_lockstep = context.device.compute_capability < (7, 0)  # That orders statements, but not the lanes of one.
        return is_lockstep and access is not other and conflict.circumstance != Circumstance.TEST_THEN_SET
    looks_back = context.kernel.library and context.kernel.polling_sites
    if looks_back and conflict.distance == abi.Distance.OTHER_BLOCK and not conflict.other_wrote:
        return True  # CUB's in-place scans publish what a block has read, so they need no fence after the reading.
    if access in peeks:
        return bool(conflict.other_mode == Mode.INDIVISIBLE)
    return bool(conflict.mode == Mode.INDIVISIBLE and not conflict.other_wrote and other in peeks)


def _caveat(race: Race, context: LaunchContext) -> tuple[str, str] | None:
    """Why a race is only a warning, and its advice."""
    conflict = race.conflict
    if conflict.circumstance == Circumstance.UNFENCED_LOCK:
        fence = context.kernel.dialect.threadfence
        return (
            "under a lock that has no fence",
            f"Call {fence} before releasing the lock, so that the next holder sees what this one did.",
        )
    if conflict.circumstance == Circumstance.SAME_VALUE or Mode.HARMLESS in (conflict.mode, conflict.other_mode):
        advice = "That is harmless only while the order does not matter. An atomic would make it certain."
        return "with nothing to order them; the writes agree on the value", advice
    return None


def _race(fault: Any, race: Race, context: LaunchContext, advice: tuple[str, ...]) -> Message:
    conflict, other_place = race.conflict, race.other.location if race.other else None
    is_shared, element = _element(fault, context)
    block, thread = divmod(fault.values[1], 1 << block_bits_of(context.config))
    other = f"thread {coordinates(thread, context.config.block)} of "
    other += "the same block" if block == fault.block else f"block {coordinates(block, context.config.grid)}"
    verb = "read" if not conflict.other_wrote else "updated" if race.other and race.other.op is Op.ATOMIC else "wrote"
    here, there = (f" on line {each.line}" if each else "" for each in (race.access.location, other_place))
    description, kind = (
        f"{element}{here}, and {other} {verb} it{there}",
        Kind.RACE_SHARED if is_shared else Kind.RACE_GLOBAL,
    )
    if caveat := _caveat(race, context):
        return Message(kind, f"{description}, {caveat[0]}", caveat[1:], "warning", other_place)
    description += ". Nothing orders the two, so the result depends on which comes first"
    return Message(kind, description, advice, "error", other_place)


def _element(fault: Any, context: LaunchContext) -> tuple[bool, str]:
    """Whether it is in shared memory, and the words for its access."""
    site, holder = context.kernel.widened.sites[fault.site], context.holder(fault.values[0])
    element = (
        context.element(site.instruction, holder, fault.values[0], site.width) if holder else "memory that is now freed"
    )
    return isinstance(holder, PlacedArray), f"{VERBS[site.access]} {element}"


def _uninitialised(finding: Any, context: LaunchContext) -> Message:
    is_shared, element = _element(finding.fault, context)
    kind, advice = (
        Kind.UNINITIALIZED_GLOBAL,
        "New device memory is often zero, but only by luck. Copy data in or clear it first.",
    )
    if is_shared:
        kind = Kind.UNINITIALIZED_SHARED
        advice = (
            "Shared memory starts out full of leftovers. Fill every element used, "
            f"then call {context.kernel.dialect.syncthreads}."
        )
    return Message(kind, f"{element}, which nothing has written", (advice,))


def _still_copying(finding: Any, context: LaunchContext) -> Message:
    description = f"{_element(finding.fault, context)[1]}, which an asynchronous copy may not have filled yet"
    advice = (
        "Commit the copy and wait for it, with __pipeline_wait_prior or cp.async.wait_group. "
        "If another thread made the copy, call __syncthreads() after that."
    )
    return Message(Kind.RACE_SHARED, description, (advice,))


def _part_of_a_warp(finding: Any, context: LaunchContext) -> Message:
    description = f"used the tensor cores without lane {finding.fault.values[0]}, so the product is undefined"
    return Message(Kind.WARP_MASK, description, ("All 32 lanes hold parts of each matrix. Guard whole warps only.",))


def _bad_access(finding: Any, context: LaunchContext) -> Message:
    wording = bad_access(finding.fault, context, finding.farthest)
    return Message(wording.kind, wording.description, (wording.advice,))


def _bad_index(finding: Any, context: LaunchContext) -> Message:
    index, extent, farthest = (c_int64(each).value for each in (*finding.fault.values[:2], finding.farthest))
    advice = cause(BadIndex(index, extent, farthest), context, finding.fault)
    return Message(Kind.OUT_OF_BOUNDS, f"used a bad index: {context.texts[finding.fault.values[2]]}", (advice,))


def _outside_heap_block(finding: Any, context: LaunchContext) -> Message:
    site = context.kernel.widened.sites[finding.fault.site]
    description = f"{VERBS[site.access]} a part of the device heap that is not allocated"
    return Message(
        Kind.OUT_OF_BOUNDS,
        description,
        ("Keep within the size given to malloc or new, and free a block after its last use.",),
    )


def _missed_barrier(finding: Any, context: LaunchContext) -> Message:
    description = (
        f"never reached this barrier, where {finding.fault.values[0]} of {prod(context.config.block)} threads waited"
    )
    why = "Newer GPUs let threads that have exited off, but CUDA does not promise it, and their work is left undone."
    return Message(Kind.BARRIER_DIVERGENCE, description, (f"{why} {SAME_BARRIER}",))


def _two_barriers(finding: Any, context: LaunchContext) -> Message:
    other = context.kernel.widened.sites[finding.variety].instruction.location
    description = (
        "waited at one barrier while others of its block waited at another, which can hang or let them pass too early"
    )
    advice = SAME_BARRIER
    if (
        context.kernel.dialect.copies_loop_tests
        and other == context.kernel.widened.sites[finding.fault.site].instruction.location
    ):
        advice = (
            "Python compiles a while test twice, and `continue` goes to the first copy. "
            "That makes two barriers of one, "
            "and Numba on a GPU can hang here. Use `if` in place of `continue`, or `while True` with the test inside."
        )
    return Message(Kind.BARRIER_DIVERGENCE, description, (advice,), other_place=other)


def _missed_grid_barrier(finding: Any, context: LaunchContext) -> Message:
    blocks = f"{finding.fault.values[0]} of {prod(context.config.grid)} blocks"
    description = f"waited at a grid barrier that only {blocks} reached, which hangs a GPU"
    return Message(Kind.BARRIER_DIVERGENCE, description, (SAME_BARRIER,))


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
    if context.device.compute_capability < (7, 0):
        advice += " Before compute capability 7.0, the lanes must also make it in the same branch."
    outside_the_mask = fault.kind == FaultKind.ABSENT_SOURCE and not finding.variety  # Often the value is never used.
    return Message(Kind.WARP_MASK, description, (advice,), "warning" if outside_the_mask else "error")


DESCRIBERS: dict[int, Callable[[Any, LaunchContext], Message]] = {
    **dict.fromkeys((FaultKind.WILD_ADDRESS, FaultKind.MISALIGNED, FaultKind.READ_ONLY), _bad_access),
    **dict.fromkeys((FaultKind.NOT_IN_MASK, FaultKind.MISSING_LANE, FaultKind.ABSENT_SOURCE), _wrong_mask),
    FaultKind.BAD_INDEX: _bad_index,
    FaultKind.OUTSIDE_HEAP_BLOCK: _outside_heap_block,
    FaultKind.UNINITIALISED: _uninitialised,
    FaultKind.STILL_COPYING: _still_copying,
    FaultKind.PART_OF_A_WARP: _part_of_a_warp,
    FaultKind.MISSED_BARRIER: _missed_barrier,
    FaultKind.TWO_BARRIERS: _two_barriers,
    FaultKind.MISSED_GRID_BARRIER: _missed_grid_barrier,
}
