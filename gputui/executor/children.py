"""Launches from device code: what a kernel asks for, and when those kernels would run."""

import struct
from collections.abc import Iterable, Sequence
from enum import IntEnum
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from gputui.device.spec import Device
from gputui.executor.formatting import Reader
from gputui.executor.kernel import Kernel, LaunchConfig
from gputui.executor.limits import DeviceLimits
from gputui.kinds import Kind
from gputui.limits import DEVICE_LAUNCHES, LAUNCH_DEPTH
from gputui.problem import Place, Problem, Refusal

if TYPE_CHECKING:
    from gputui.executor.execution import Outcome

# As in include/gputui/device/launches.h.
Request = IntEnum("Request", "LAUNCH GET_ERROR PEEK_AT_ERROR NEW_STREAM", start=0)
LAUNCH = struct.Struct("3Q7I")
TAIL_STREAM, FIRE_AND_FORGET_STREAM, FIRST_STREAM = 3, 4, 16
INVALID_CONFIGURATION, TOO_DEEP, TOO_MANY_PENDING = 9, 65, 69
OLDER_DEPTH = 24
"""For kernels that wait for their children, as before CUDA 12. Since then only the pending launches are limited."""
QUEUE_GAPS = 1.5
"""Children in one stream follow one another a little less closely than the host's launches."""


class Asked(NamedTuple):
    """A launch that has yet to run."""

    symbol: str
    config: LaunchConfig
    parameters: bytes
    queue: tuple[int, int] | None
    """Its block and its stream. None if it waits for no other launch."""
    is_tail: bool
    place: Place | None
    cycles: int
    """How long its warp had run."""


class Child(NamedTuple):
    kernel: Kernel
    asked: Asked
    outcome: "Outcome"
    start: float = 0
    """Counted from its parent's."""


class Launcher:
    """Serves the device runtime's calls for one launch."""

    def __init__(self, device: Device, limits: DeviceLimits, depth: int, waits: bool) -> None:
        self.waiting: list[Asked] = []
        self.tails: list[Asked] = []
        self.depth = depth
        self._most_depth = OLDER_DEPTH if waits else LAUNCH_DEPTH
        self._device = device
        self._limits = limits
        self._errors: dict[tuple[int, int], int] = {}
        self._streams = FIRST_STREAM

    def answer(self, request: int, thread: tuple[int, int]) -> int:
        """For every request but a launch."""
        if request == Request.NEW_STREAM:
            self._streams += 1
            return self._streams
        return self._errors.pop(thread, 0) if request == Request.GET_ERROR else self._errors.get(thread, 0)

    def launch(
        self, read: Reader, arguments: int, thread: tuple[int, int], place: Place | None, cycles: int
    ) -> tuple[int, str]:
        """The status, and the cause if it failed."""
        name, parameters, stream, *sizes, shared = LAUNCH.unpack_from(read(arguments))
        config, is_tail = LaunchConfig(tuple(sizes[:3]), tuple(sizes[3:]), shared), stream == TAIL_STREAM
        if failure := self._refusal(config, is_tail):
            self._errors[thread] = failure[0]
            return failure
        queue = None if stream == FIRE_AND_FORGET_STREAM else (-1 if is_tail else thread[0], stream)
        asked = Asked(read(name).partition(b"\0")[0].decode(), config, read(parameters), queue, is_tail, place, cycles)
        (self.tails if is_tail else self.waiting).append(asked)
        return 0, ""

    def _refusal(self, config: LaunchConfig, is_tail: bool) -> tuple[int, str] | None:
        limits = self._device.limits
        sizes = zip((*config.grid, *config.block), (*limits.grid, *limits.block), strict=True)
        if prod(config.block) > limits.threads_per_block or not all(0 < size <= most for size, most in sizes):
            return INVALID_CONFIGURATION, f"a grid of {config.grid} with blocks of {config.block} is not possible"
        if config.dynamic_shared > limits.shared_per_block_opt_in:
            return INVALID_CONFIGURATION, f"a block cannot have {config.dynamic_shared:,} bytes of shared memory"
        if self.depth >= self._most_depth and not is_tail:
            return TOO_DEEP, f"launches nest {self._most_depth} deep at most"
        if is_tail and len(self.tails) >= self._limits.pending_launches:
            return TOO_MANY_PENDING, f"cudaLimitDevRuntimePendingLaunchCount allows {len(self.tails):,} to be pending"
        return None


def check_descendants(count: int, place: Place | None) -> None:
    if count > DEVICE_LAUNCHES:
        message = f"One launch has led to more than {DEVICE_LAUNCHES:,} others, which is the most that gputui takes."
        advice = "Every thread that reaches a launch makes its own. Let one thread do it, and end the recursion."
        raise Refusal(Problem(Kind.TOO_LARGE, message, advice, (place,) if place else ()))


def descendants(children: Iterable[Child]) -> list[Child]:
    return [each for child in children for each in (child, *descendants(child.outcome.children))]


def scheduled(
    device: Device, own_ns: float, is_in_waves: bool, children: Sequence[Child]
) -> tuple[float, tuple[Child, ...]]:
    """The parent's time with theirs, and each with its start. Tail launches come last, and wait for all before them."""
    stalls, placed, ends, end = device.stalls, [], dict[tuple[int, int] | None, float](), own_ns
    family = descendants(child for child in children if not child.asked.is_tail)
    work = sum((each.outcome.own_ns - device.launch_floor) * each.outcome.share for each in family)
    crowded = max(own_ns + work, len(family) * stalls.child_interval)
    for number, child in enumerate(children):
        if child.asked.is_tail:
            start = max(end, crowded) + stalls.child_launch
        else:
            asked = own_ns if is_in_waves else min(own_ns, device.launch_floor + child.asked.cycles * 1000 / device.mhz)
            ready = asked + number * stalls.child_interval + stalls.child_launch
            start = max(ready, ends.get(child.asked.queue, 0) + QUEUE_GAPS * device.host.gap)
        if child.asked.queue:
            ends[child.asked.queue] = start + child.outcome.ns
        end = max(end, start + child.outcome.ns)
        placed.append(child._replace(start=start))
    return max(end, crowded), tuple(placed)
