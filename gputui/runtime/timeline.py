"""When the device does each piece of work: streams, events and the engines that they share."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from gputui.device.spec import Device
from gputui.profile.profile import Direction


@dataclass(eq=False, slots=True, weakref_slot=True)
class Stream:
    id: int
    blocking: bool = True
    """Whether it takes turns with the default stream."""
    gpu: int = 0
    is_default: bool = False
    done: float = 0.0
    """When all the work given to it so far ends."""


@dataclass(eq=False, slots=True, weakref_slot=True)
class Event:
    blocking_sync: bool = False
    time: float | None = None
    """When the device reaches it; None until it is recorded."""


Awaited = Stream | Event | int
"""A number stands for all the work on that GPU."""


class Timeline:
    def __init__(self, device: Device, gpu: int, stream_ids: Iterator[int]) -> None:
        self._device = device
        self.default_stream = Stream(next(stream_ids), gpu=gpu, is_default=True)
        self.has_other_streams = False
        self.gap = device.host.gap
        """Between two pieces of work in one stream. It is shorter within a graph."""
        self.done = 0.0
        """When all the work so far ends."""
        self._blocking_done = 0.0
        self._stream_ids = stream_ids
        self._engines: dict[str, float] = {}
        self._kernels: list[tuple[float, float]] = []
        self._queue: deque[float] = deque(maxlen=device.host.queue_depth)

    def create_stream(self, blocking: bool = True) -> Stream:
        self.has_other_streams = True
        return Stream(next(self._stream_ids), blocking, self.default_stream.gpu)

    def drained(self, stream: Stream) -> float:
        """When everything that new work in `stream` must wait for has ended."""
        if stream.is_default:
            return self._blocking_done
        return max(stream.done, self.default_stream.done) if stream.blocking else stream.done

    def queue_has_room(self) -> float:
        """When the launch queue can take one more entry."""
        return self._queue[0] if len(self._queue) == self._queue.maxlen else 0.0

    def add_kernel(self, stream: Stream, now: float, ns: float, share: float) -> float:
        """Returns its start. Kernels of different streams run together while their shares of the GPU fit."""
        start = self._earliest(stream, now)
        running = sorted(kernel for kernel in self._kernels if kernel[0] > start)
        while running and sum(taken for _, taken in running) + share > 1:
            start = running.pop(0)[0]
        self._kernels = [*running, (start + ns, share)]
        self._queue.append(start + ns)
        self.hold(stream, start + ns)
        return start

    def add_copy(self, stream: Stream, now: float, ns: float, direction: Direction) -> float:
        """Returns its start."""
        shares_engine = self._device.copy_engines < 2 and direction == "DtoH"
        engine = "HtoD" if shares_engine else direction
        start = max(self._earliest(stream, now), self._engines.get(engine, 0.0))
        self._engines[engine] = start + ns
        self.hold(stream, start + ns)
        return start

    def add_event(self, stream: Stream, now: float, event: Event) -> None:
        event.time = self._earliest(stream, now)
        self.hold(stream, event.time)

    def hold(self, stream: Stream, until: float) -> None:
        """Keeps later work in `stream` from starting before `until`."""
        stream.done = max(stream.done, until)
        self.done = max(self.done, until)
        if stream.blocking:
            self._blocking_done = max(self._blocking_done, until)

    def _earliest(self, stream: Stream, now: float) -> float:
        return max(now + self._device.host.submit, self.drained(stream) + self.gap)
