"""Which work CUDA promises to finish before which: vector clocks over streams, events and the host's waits.

Modelled times play no part, so a race is found however the two sides happened to fall.
"""

from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gputui.runtime.timeline import Event, Stream


@dataclass(eq=False, slots=True)
class Queue:
    """A stream's work, numbered from 1."""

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
    def __init__(self, default_stream: Stream) -> None:
        self._default_stream = default_stream
        self._queues: WeakKeyDictionary[Stream, Queue] = WeakKeyDictionary()
        self._events: WeakKeyDictionary[Event, Clock] = WeakKeyDictionary()
        self._blocking: Clock = {}
        """What the default stream's next work waits for."""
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

    def host_waits(self, what: Stream | Event | None) -> None:
        if what is None:
            clock = self._everything
        else:
            clock = self._events.get(what, {}) if isinstance(what, Event) else self._before(what)
        for queue, number in clock.items():
            queue.awaited = max(queue.awaited, number)
        self._everything = _join(self._everything)

    def _queue(self, stream: Stream) -> Queue:
        if stream not in self._queues:
            self._queues[stream] = Queue()
        return self._queues[stream]

    def _before(self, stream: Stream) -> Clock:
        if stream is self._default_stream:
            return self._blocking
        own = self._queue(stream).follows
        return _join(own, self._queue(self._default_stream).follows) if stream.blocking else own

    def _follow(self, stream: Stream, more: Clock) -> Clock:
        clock = self._queue(stream).follows = _join(self._before(stream), more)
        if stream.blocking:
            self._blocking = _join(self._blocking, clock)
        return clock


def _join(*clocks: Clock) -> Clock:
    """Leaves out what the host has waited for, so clocks stay as small as the work in flight."""
    joined: Clock = {}
    for clock in clocks:
        for queue, number in clock.items():
            if number > max(queue.awaited, joined.get(queue, 0)):
                joined[queue] = number
    return joined
