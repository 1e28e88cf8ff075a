"""What the work that the host has not waited for does to each allocation, and the races between streams."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from gputui.executor.memory import Allocation
from gputui.kinds import Kind
from gputui.problem import Place, Problem
from gputui.runtime.checks.order import Queue, Ticket
from gputui.runtime.checks.spans import Spans, first_shared

KEPT_USES = 256
"""The uses kept for each stream and allocation. The oldest gives way."""
KEPT_SPANS = 1 << 20
VERBS = {"read": "reads", "write": "writes", "atomic": "atomically updates", "allocate": "allocates", "free": "frees"}
ADVICE = (
    "Different streams run in any order. Put both in one stream, or record an event after the first "
    "and make the second stream wait for it."
)


@dataclass(slots=True)
class Use:
    """One way in which a launch or a copy touches one allocation."""

    ticket: Ticket
    who: str
    how: str
    """A key of `VERBS`."""
    spans: Spans
    places: tuple[Place, ...]
    """The kernel's line, if there is one, then the host's."""
    is_sure: bool = True
    """A race with a use that is not is only a warning."""
    start: int = field(init=False)
    end: int = field(init=False)

    def __post_init__(self) -> None:
        self.start, self.end = int(self.spans[0, 0]), int(self.spans[-1, 1])

    def description(self) -> str:
        line = f" (line {self.places[-1].line})" if self.places else ""
        return f"{self.who}{line} {VERBS[self.how]}"


class Pending:
    def __init__(self) -> None:
        self._uses: dict[Allocation, dict[Queue, dict[Hashable, Use]]] = {}

    def add(self, allocation: Allocation, use: Use) -> list[Problem]:
        """Returns its races with earlier work. `use` is of the latest work in its stream."""
        queues = self._uses.setdefault(allocation, {})
        races = {race.places: race for race in _races(allocation, use, queues)}
        uses = queues.setdefault(use.ticket.queue, {})
        key = (use.how, use.places, hash(use.spans.tobytes()))
        uses.pop(key, None)  # Whatever races with the earlier of two equal uses races with the later one too.
        uses[key] = use
        while len(uses) > max(2, min(KEPT_USES, KEPT_SPANS // len(use.spans))):
            del uses[next(iter(uses))]
        return list(races.values())

    def uses(self, allocation: Allocation) -> list[Use]:
        return [use for uses in self._uses.get(allocation, {}).values() for use in uses.values()]

    def host_visible(self) -> list[Allocation]:
        return [allocation for allocation in self._uses if allocation.is_on_host]

    def forget(self, allocation: Allocation) -> None:
        self._uses.pop(allocation, None)

    def forget_finished(self) -> None:
        for allocation, queues in list(self._uses.items()):
            for queue, uses in list(queues.items()):
                queues[queue] = {key: use for key, use in uses.items() if use.ticket.is_pending}
                if not queues[queue]:
                    del queues[queue]
            if not queues:
                del self._uses[allocation]


def describe(allocation: Allocation) -> str:
    origin = f" from line {allocation.place.line}" if allocation.place else ""
    return allocation.name or f"the {allocation.kind} memory{origin}"


def _races(allocation: Allocation, use: Use, queues: dict[Queue, dict[Hashable, Use]]) -> Iterator[Problem]:
    for queue, uses in queues.items():
        ordered = use.ticket.queue.follows.get(queue, 0)
        for earlier in reversed(uses.values()):
            if earlier.ticket.number <= ordered:
                break
            if earlier.end <= use.start or use.end <= earlier.start or earlier.how == use.how != "write":
                continue
            if (offset := first_shared(earlier.spans, use.spans)) is None:
                continue
            message = (
                f"Two streams race for {describe(allocation)}: {earlier.description()} byte {offset:,}, "
                f"{use.description()} it, and nothing orders them."
            )
            places = tuple(dict.fromkeys(earlier.places + use.places))
            kind = Kind.RACE_GLOBAL
            if use.how == "free":
                kind, places = Kind.USE_AFTER_FREE, tuple(dict.fromkeys(use.places + earlier.places))
                message = (
                    f"This frees {describe(allocation)} in one stream, while {earlier.description()} it in another."
                )
            yield Problem(kind, message, ADVICE, places, "error" if earlier.is_sure else "warning")
