"""Which work CUDA promises to finish before which: vector clocks over streams, events and the host's waits.

Modelled times play no part, so a race is found however the two sides happened to fall.
"""

from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gputui.runtime.timeline import Awaited, Event, Stream


@dataclass(eq=False, slots=True)
class Queue:
    """A stream's work, numbered from 1."""

    gpu: int
    issued: int = 0
    awaited: int = 0
    """The host has waited for this much, which therefore precedes all that it does next."""
    follows: "Clock" = field(default_factory=dict)


Clock = dict[Queue, int]


class Ticket(NamedTuple):
    """The place of one piece of work in its stream."""

    queue: Queue
    number: int

    @property
    def is_pending(self) -> bool:
        return self.number > self.queue.awaited


class StreamOrder:
    def __init__(self, default_streams: list[Stream]) -> None:
        self._default_streams = default_streams
        self._queues: WeakKeyDictionary[Stream, Queue] = WeakKeyDictionary()
        self._events: WeakKeyDictionary[Event, Clock] = WeakKeyDictionary()
        self._blocking: list[Clock] = [{} for _ in default_streams]
        """What each default stream's next work waits for."""
        self._everything: Clock = {}

    def issue(self, stream: Stream) -> Ticket:
        queue = self._queue(stream)
        queue.issued += 1
        self._everything[queue] = queue.issued
        self._follow(stream, {queue: queue.issued})
        return Ticket(queue, queue.issued)

    def record(self, event: Event, stream: Stream) -> None:
        self._events[event] = self._follow(stream, {})

    def stream_waits(self, stream: Stream, event: Event) -> None:
        self._follow(stream, self._events.get(event, {}))

    def host_waits(self, what: Awaited) -> None:
        if isinstance(what, int):
            clock = {queue: number for queue, number in self._everything.items() if queue.gpu == what}
            clock = _join(clock, *(queue.follows for queue in clock)) if len(self._blocking) > 1 else clock
        else:
            clock = self._events.get(what, {}) if isinstance(what, Event) else self._before(what)
        for queue, number in clock.items():
            queue.awaited = max(queue.awaited, number)
        self._everything = _join(self._everything)

    def _queue(self, stream: Stream) -> Queue:
        if stream not in self._queues:
            self._queues[stream] = Queue(stream.gpu)
        return self._queues[stream]

    def _before(self, stream: Stream) -> Clock:
        if stream.is_default:
            return self._blocking[stream.gpu]
        own = self._queue(stream).follows
        return _join(own, self._queue(self._default_streams[stream.gpu]).follows) if stream.blocking else own

    def _follow(self, stream: Stream, more: Clock) -> Clock:
        clock = self._queue(stream).follows = _join(self._before(stream), more)
        if stream.blocking:
            self._blocking[stream.gpu] = _join(self._blocking[stream.gpu], clock)
        return clock


def _join(*clocks: Clock) -> Clock:
    """Leaves out what the host has waited for, so clocks stay as small as the work in flight."""
    joined: Clock = {}
    for clock in clocks:
        for queue, number in clock.items():
            if number > max(queue.awaited, joined.get(queue, 0)):
                joined[queue] = number
    return joined
