"""Finds the array that a stray access was meant for, and says what its index did."""

from math import prod
from typing import Any, NamedTuple

from gputui.executor.context import LaunchContext, origin_of
from gputui.executor.layout import PlacedArray
from gputui.executor.memory import DEVICE_WINDOW, HOST_MARGIN, SPACING, Allocation
from gputui.profile.profile import coordinates

UNSIGNED = 1 << 32
GUARD = "Check the index against the size before using it."


class Overrun(NamedTuple):
    holder: PlacedArray | Allocation
    offset: int
    wrapped_by: int = 0
    """What the address is too high by, since its index was unsigned and went below zero."""


class BadIndex(NamedTuple):
    value: int
    extent: int
    farthest: int | None = None
    """The highest bad index of the launch. Only the checker knows it."""
    element_bytes: int = 1


def find_overrun(context: LaunchContext, address: int, size: int) -> Overrun | None:
    for wrapped_by in (0, UNSIGNED * size):
        meant = address - wrapped_by
        near = (array for array in context.arrays if abs(meant - array.address) < SPACING // 2)
        within = SPACING // 2 if meant in DEVICE_WINDOW else HOST_MARGIN
        if (holder := next(near, None) or context.memory.nearest(meant, within)) and not (
            wrapped_by and meant >= holder.address
        ):
            return Overrun(holder, meant - holder.address, wrapped_by)
    return None


def describe(overrun: Overrun, context: LaunchContext, fault: Any, farthest: int = 0) -> tuple[str, str]:
    """What was accessed, and the likely cause."""
    site, (holder, offset, wrapped_by) = context.kernel.widened.sites[fault.site], overrun
    size = site.width * site.parts
    element = context.named(site.instruction, holder, holder.address + offset, size) or f"element {offset // size:,}"
    where, room = "before the start" if offset < 0 else "past the end", f"{holder.size:,} bytes"
    if holder.size % size == 0 and size > 1:
        room = f"{holder.size // size:,} elements ({room})"
    description = f"{element}, {where} of {origin_of(holder)}, which holds {room}"
    if wrapped_by:
        return (
            description,
            "The index is unsigned, as threadIdx is, and went below zero. Test before subtracting, or use an int.",
        )
    if fault.values[1] and (step := context.kernel.widened.sites[fault.values[1] - 1].instruction.location):
        return (
            description,
            f"The index passed the largest int on line {step.line}, and wrapped round. Use size_t or long long.",
        )
    if isinstance(holder, PlacedArray) and holder.is_dynamic and offset >= 0:
        return (
            description,
            "The launch gives dynamic shared memory its size, in bytes: multiply by the size of an element.",
        )
    highest = (farthest - holder.address) // size if farthest else None
    counted_in_bytes = size if isinstance(holder, Allocation) else 1
    return description, cause(BadIndex(offset // size, holder.size // size, highest, counted_in_bytes), context, fault)


def cause(bad: BadIndex, context: LaunchContext, fault: Any) -> str:
    (index, extent, farthest, element_bytes), (grid, block, _) = bad, context.config
    if index < 0:
        return "The index is negative. Threads at the start have no neighbour before them: test for that edge first."
    thread, place = coordinates(fault.thread, block), coordinates(fault.block, grid)
    spans = [*map(prod, zip(grid, block, strict=True)), prod(grid) * prod(block)]
    if element_bytes > 1 and extent * element_bytes in (farthest and farthest + 1, spans[-1]):
        return (
            f"The array has one byte for each element that is used. Allocate its size times {element_bytes}, "
            "with sizeof."
        )
    in_grid = [at * size + inside for at, size, inside in zip(place, block, thread, strict=True)]
    last_blocks = any(at == count - 1 and count > 1 for at, count in zip(place, grid, strict=True))
    if index in in_grid or (last_blocks and extent < spans[-1] < 2 * extent):
        return f"There are more threads than elements, as when a grid is rounded up. {GUARD}"
    if index in thread:
        return f"The block has more threads than the array has elements. Make their sizes agree. {GUARD}"
    if index == extent and farthest in (None, extent):
        return "The index is one too high. Look for <= where < is meant, or for a last element that has no neighbour."
    reach = f"reaches {farthest:,}" if farthest else f"is {index:,}"
    return (
        f"The index {reach}, and must stay below {extent:,}. Compare its formula and its loop's bounds with the size."
    )
