"""The host thread's side of CUDA calls: what they cost, how they wait, and the record that they leave."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gputui.problem import Place
from gputui.profile.profile import Call, ClockRead, HostApi, Setup, SyncMode, Timers
from gputui.runtime.clock import VirtualClock
from gputui.runtime.settings import Settings

CLOCK_READS_KEPT = 1000
CallState = tuple[Place | None, int, float]


class Host:
    def __init__(self, settings: Settings, clock: VirtualClock) -> None:
        self.costs = settings.device.host
        self.sync: SyncMode = settings.sync
        self.recording = settings.record and settings.profile_from_start
        self.calls: list[Call] = []
        self.setups: list[Setup] = []
        self.clock_reads: list[ClockRead] = []
        self.queue_wait_ns = 0.0
        self.thread: Callable[[], int] = threading.get_ident
        """Says which of the program's threads is calling."""
        self.contexts: set[int] = set()
        """The GPUs that have one."""
        self._chosen_gpus: dict[int, int] = {}
        self.pays_for_setup = True
        self.place: Place | None = None
        """The line that made the current call."""
        self.api: HostApi = "CUDA C"
        self.correlation = 0
        self.clock = clock
        self._overhead = 0.0

    @property
    def gpu(self) -> int:
        """The calling thread's current device."""
        return self._chosen_gpus.get(self.thread(), 0) if self._chosen_gpus else 0

    def choose_gpu(self, gpu: int) -> None:
        if gpu != self.gpu:
            self._chosen_gpus[self.thread()] = gpu

    @property
    def has_context(self) -> bool:
        return self.gpu in self.contexts

    @property
    def here(self) -> tuple[Place, ...]:
        """The line of the current call, as a problem's places."""
        return (self.place,) if self.place else ()

    @contextmanager
    def call(self, name: str, place: Place | None, overhead: float, needs_context: bool) -> Iterator[None]:
        with self.clock:
            self.clock.spend(overhead)
            self.place, self._overhead = place, overhead
            self.correlation += 1
            start, correlation = self.clock.wall(), self.correlation
            if needs_context:
                self.create_context()
            try:
                yield
            finally:
                self.clock.spend(max(0, start + self.costs.call - self.clock.wall()))
                if self.recording:
                    self.calls.append(Call(name, start, self.clock.wall() - start, correlation, place))

    @property
    def current_call(self) -> CallState:
        return self.place, self.correlation, self._overhead

    @contextmanager
    def as_during(self, call: CallState) -> Iterator[None]:
        """For work that is done after its call has returned."""
        now, (self.place, self.correlation, self._overhead) = self.current_call, call
        try:
            yield
        finally:
            self.place, self.correlation, self._overhead = now

    def create_context(self) -> None:
        if not self.has_context:
            self.contexts.add(self.gpu)
            self.pay_once("creating the context", self.costs.context, self.place)

    def pay_once(self, what: str, ns: float, place: Place | None) -> None:
        if not self.pays_for_setup:
            return
        with self.clock:
            self.setups.append(Setup(what, self.clock.wall(), round(ns), place))
            self.clock.spend(ns)

    def note_clock_read(self, place: Place | None) -> None:
        if self.recording and len(self.clock_reads) < CLOCK_READS_KEPT:
            self.clock_reads.append(ClockRead(self.clock.wall(), self.correlation, place))

    def wait(self, until: float, sync: SyncMode | None = None) -> None:
        """Waits for device work that ends at `until`."""
        self.clock.spend(*self._waiting(until - self.clock.wall(), sync or self.sync))

    def wait_for_queue(self, until: float) -> None:
        if (ns := until - self.clock.wall()) > 0:
            self.queue_wait_ns += ns * self.recording
            self.clock.spend(ns)

    def timers(self, before: float, ns: float, after: float | None) -> Timers:
        """Work of `ns` by each stopwatch, had the device been idle.

        The host spends `before` to submit it. `after` is what the call spends once it has waited for the work,
        or None if it does not wait.
        """
        costs = self.costs
        submitted = self._overhead + before
        waited, busy = self._waiting(costs.submit + ns, self.sync)
        synced, clock = submitted + waited + (after or 0), submitted + busy + (after or 0)
        if after is None:
            returns, events = submitted, submitted + max(ns + costs.gap, costs.event_record)
        else:
            returns, events = synced, synced + costs.event_record
            synced, clock = synced + costs.call, clock + costs.call
        return Timers(*map(round, (submitted + costs.submit, returns, synced, events, clock)))

    def _waiting(self, remaining: float, sync: SyncMode) -> tuple[float, float]:
        """The wall time and the CPU time of waiting for work that has `remaining` left."""
        if sync == "spin" or remaining <= 0:
            spun = max(0.0, remaining + self.costs.notice)
            return spun, spun
        shortest, longest = self.costs.wake
        waking = min(shortest + self.costs.wake_share * remaining, longest)
        return remaining + waking, max(shortest, self.costs.wake_cpu_share * waking)
