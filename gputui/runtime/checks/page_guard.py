"""Catches the host using pinned or managed memory that pending work uses.

Work is executed when it is enqueued, so such a program gets the right answer here and a stale one on a GPU.
Between API calls the pages in question are protected. A fault is judged by its exact byte, and then let through.
"""

from gputui.executor.memory import Allocation
from gputui.kinds import Kind
from gputui.problem import Place, Problem
from gputui.runtime.checks.pages import PAGE, Allow, protect
from gputui.runtime.checks.pending import Pending, Use, describe
from gputui.runtime.checks.spans import holds

REFRESH_AFTER = 256
ADVICE = "Launches and asynchronous copies return before they are done. Synchronise the stream or the device first."


class PageGuard:
    def __init__(self, pending: Pending) -> None:
        self._pending = pending
        self._guarded: tuple[set[range], set[range]] = (set(), set())
        """The pages that pending work reads, and those that it writes."""
        self._guards = 0
        self._readable: set[int] = set()
        """Pages where a fault can only be a write."""

    def guard(self, allocation: Allocation, use: Use) -> None:
        if allocation.is_on_host:
            self._guarded[use.how != "read"].add(self._pages(allocation, use.start, use.end))
            self._guards += 1
            if self._guards % REFRESH_AFTER == 0:
                self.refresh()

    def refresh(self) -> None:
        """Stops guarding what is no longer pending. The pages must be unprotected."""
        self._guarded = (set(), set())
        for allocation in self._pending.host_visible():
            for use in self._pending.uses(allocation):
                self._guarded[use.how != "read"].add(self._pages(allocation, use.start, use.end))

    def protect(self) -> None:
        for guarded, allow in zip(self._guarded, (Allow.READING, Allow.NOTHING), strict=True):
            for pages in guarded:
                protect(pages, allow)

    def unprotect(self) -> None:
        for pages in set.union(*self._guarded, (range(page, page + PAGE) for page in self._readable)):
            protect(pages, Allow.ALL)
        self._readable.clear()

    def let_through(self, allocation: Allocation, address: int, place: Place | None) -> Problem | None:
        """Opens enough for the access that faulted to go further."""
        offset, page = address - allocation.host, address - address % PAGE
        uses = [use for use in self._pending.uses(allocation) if use.is_sure and holds(use.spans, offset)]
        writers = [use for use in uses if use.how != "read"]
        if writers or (uses and page in self._readable):
            protect(self._pages(allocation, 0, allocation.size), Allow.ALL)  # One finding is enough.
            return _race(allocation, offset, (writers or uses)[-1], place)
        protect(range(page, page + PAGE), Allow.ALL if page in self._readable else Allow.READING)
        self._readable.add(page)
        return None

    def _pages(self, allocation: Allocation, start: int, end: int) -> range:
        """A system call fails on a protected page, so a long span spares the pages that it shares with a neighbour."""
        is_own, is_short = allocation.owns_its_pages, end - start < 2 * PAGE
        first, last = allocation.host + start, allocation.host + end
        first += -(first % PAGE) if is_own and is_short else -first % PAGE
        last += -last % PAGE if is_own and (is_short or end == allocation.size) else -(last % PAGE)
        return range(first, max(first, last))


def _race(allocation: Allocation, offset: int, use: Use, place: Place | None) -> Problem:
    verb = "overwrites" if use.how == "read" else "uses"
    message = (
        f"The host {verb} byte {offset:,} of {describe(allocation)}, which {use.description()}, "
        "without waiting for that to finish."
    )
    return Problem(Kind.RACE_GLOBAL, message, ADVICE, ((place,) if place else ()) + use.places)
