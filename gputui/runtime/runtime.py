"""The CUDA runtime that both languages share.

Work is executed when it is enqueued; only its time is deferred. A front end wraps each API call in `api`:

    with runtime.api("cudaMemcpy", place):
        runtime.copy("HtoD", size, pinned=False, stream=runtime.default_stream, blocking=True)
"""

import os
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from numpy.lib.array_utils import byte_bounds

from gputui.device.transfer import copy_ns
from gputui.executor.executor import Executor
from gputui.executor.kernel import Compilation, Kernel, LaunchConfig
from gputui.executor.memory import NO_ENDS, Allocation, Ends, Memory
from gputui.executor.module import Module
from gputui.kinds import Kind
from gputui.problem import Place, Problem
from gputui.profile.profile import Direction, Profile
from gputui.runtime.checks.monitor import Monitor
from gputui.runtime.clock import VirtualClock
from gputui.runtime.copying import ACROSS_THE_BUS, copy_costs
from gputui.runtime.errors import DEFAULT_STACK_BYTES, CudaError, check_launch, stack_warning
from gputui.runtime.findings import Findings
from gputui.runtime.generations import kernel_notes
from gputui.runtime.heap import Heap
from gputui.runtime.host import Host
from gputui.runtime.pauses import Pauses
from gputui.runtime.recorder import Recorder
from gputui.runtime.settings import Listener, Progress, Settings
from gputui.runtime.timeline import Event, Stream, Timeline
from gputui.runtime.watcher import Watcher

CLOCK_READ_NS = 1000
"""Where host code takes no time, this keeps two readings apart, so that a program can divide by their difference."""


class Runtime:
    def __init__(self, settings: Settings, listener: Listener) -> None:
        self.settings = settings
        self.device = settings.device
        self.clock = VirtualClock(settings.host_time)
        self.host = Host(settings, self.clock)
        self.memory = Memory()
        self.timeline = Timeline(self.device)
        self.default_stream = self.timeline.default_stream
        self.stack_bytes = DEFAULT_STACK_BYTES
        """Each thread's, as `cudaLimitStackSize` sets it."""
        self.print: Callable[[bytes], object] = _write_stdout
        """Where device `printf` goes when it is flushed."""
        self.locate_host: Callable[[], Place | None] = lambda: None
        """The line that compiled host code is on. Any thread may ask."""
        self.executor = Executor(
            self.device,
            self.memory,
            settings.cores,
            lambda *report: listener.progress(Progress(*report)),
            settings.check,
        )
        self._listener = listener
        self._recorder = Recorder(self.device, self.host)
        self._findings = Findings(lambda problem: listener.problem(problem), counting=settings.check)
        self.watcher: Watcher | None = None
        self.monitor: Monitor | None = None
        if settings.check:
            self.monitor = Monitor(self.executor, self.memory, self.host, self._findings, self.default_stream)
        self.heap = Heap(self.device, self.memory, self.host, self.timeline, self._findings, self.monitor)
        self._pauses = settings.stepping and Pauses(self.executor, settings.stepping, listener.paused)
        self._launched: set[Kernel] = set()
        self._clock_was_read = False

    def api(
        self, name: str, place: Place | None, overhead: float = 0, needs_context: bool = True
    ) -> AbstractContextManager[None]:
        """One API call. `overhead` is what the language's own wrapper spends on the way to it."""
        call = self.host.call(name, self._recorder.shared(place), overhead, needs_context)
        call = self.monitor.during(call) if self.monitor else call
        return self.watcher.during(call) if self.watcher else call

    def show_progress(self, progress: Progress) -> None:
        self._listener.progress(progress)

    def note_building(self, has_begun: bool) -> None:
        self._listener.building(has_begun)

    def report(self, problem: Problem) -> None:
        """Tells the user now, and keeps it for the profile. A repeat is dropped."""
        self._findings.add(problem)

    def note_host_clock_read(self, place: Place | None) -> None:
        if not self.settings.host_time:
            self.clock.spend(CLOCK_READ_NS)
        self.host.note_clock_read(place)
        self.note_clock_read()

    def note_clock_read(self) -> None:
        """The program has read a host clock or an event's time."""
        if not self._clock_was_read:
            self._clock_was_read = True
            message = f"GPU times that this program sees are modelled for the {self.device.name}, not measured."
            self.report(Problem(Kind.MODELLED_CLOCK, message, severity="note"))

    def profile(self, command: tuple[str, ...]) -> Profile:
        return self._recorder.profile(command, self._findings.all())

    def set_profiling(self, on: bool) -> None:
        self.host.recording = on and self.settings.record

    # Copies

    def prefetch(self, allocation: Allocation, size: int, to_device: bool, stream: Stream) -> None:
        """Moves managed memory at the bus's full rate, which spares the next kernel its page faults."""
        migration = self.executor.migration
        if bool(migration.on_host([allocation])) == to_device:
            direction: Direction = "HtoD" if to_device else "DtoH"
            self.timeline.add_copy(stream, self.clock.wall(), copy_ns(self.device, direction, size, True), direction)
        (migration.to_device if to_device else migration.to_host)(allocation)

    def copy(
        self, direction: Direction, size: int, pinned: bool, stream: Stream, blocking: bool, ends: Ends = NO_ENDS
    ) -> None:
        """Puts a copy or memset on the timeline. The caller moves the bytes, through `memory.view`.

        `blocking` says that the call is not of the `Async` kind; whether it really waits follows CUDA's rules.
        """
        if self.watcher:
            self.watcher.copying(direction, ends)
        if self.monitor:
            self.monitor.copied(direction, ends, stream, blocking)
        if direction != "DtoH" and ends.target is not None:
            self._fill_cache(byte_bounds(ends.target), direction == "HtoD")
        costs = copy_costs(self.device, direction, size, pinned, blocking)
        if costs.awaits_earlier_work:
            self.host.wait(self.timeline.drained(stream))
        self.clock.spend(costs.before)
        start = self.timeline.add_copy(stream, self.clock.wall(), costs.ns, direction)
        self._recorder.add_copy(direction, size, pinned, costs, stream, start)
        if costs.after is not None:
            self.host.wait(start + costs.ns)
            self.clock.spend(costs.after)
        if blocking and direction in ACROSS_THE_BUS:
            self.flush_prints()

    def _fill_cache(self, bounds: tuple[int, int], from_host: bool) -> None:
        if allocation := self.memory.holding(bounds[0]):
            start = allocation.physical + bounds[0] - allocation.host
            self.executor.caches.written(start, bounds[1] - bounds[0], from_host)

    # Kernels

    def load(self, ir: str, unroll_at_run_time: bool = False) -> Module:
        """Takes the text described in docs/kernel-ir.md. `unroll_at_run_time` is for what nvcc would compile."""
        settings = self.settings
        options = Compilation(settings.unoptimised, unroll_at_run_time, settings.max_registers, bool(self._pauses))
        return Module(ir, self.device, self.memory, options)

    def launch(self, kernel: Kernel, shape: LaunchConfig, stream: Stream, parameters: bytes) -> None:
        """Raises `CudaError` at once for an invalid launch, and for a fault in the kernel."""
        host = self.host
        check_launch(self.device, kernel, shape, host.place)
        if kernel not in self._launched:
            self._launched.add(kernel)
            for note in kernel_notes(self.device, kernel):
                self.report(note)
            host.pay_once(f"loading {kernel.name}", host.costs.module_load, host.place)
        self.flush_prints(ended_by=self.clock.wall())
        self.clock.spend(host.costs.launch + max(0, self.timeline.queue_has_room() - self.clock.wall()))

        if self._pauses:
            self._pauses.before(kernel, shape, parameters)
        with self.watcher.launching() if self.watcher else nullcontext():
            outcome = self.executor.run(kernel, shape, parameters, self.settings.sample)
        for finding in outcome.findings:
            self.report(self.heap.frees.with_host_lines(finding, host.place, parameters))
        if self.monitor:
            self.monitor.launched(kernel.name, stream, outcome)
        if not outcome.fault and (warning := stack_warning(kernel, outcome.depth, self.stack_bytes, host.place)):
            self.report(warning)
        start = self.timeline.add_kernel(stream, self.clock.wall(), outcome.ns, outcome.share)
        self.executor.prints.stamp(start + outcome.ns)
        self._recorder.add_launch(kernel, shape, outcome, stream, start)
        if fault := outcome.fault:
            self.flush_prints()
            problem = self.heap.frees.with_host_lines(fault.problem, host.place, parameters)
            raise CudaError(fault.error, problem, fault.trap_code)
        if self.launches_block:
            self.synchronize(stream)

    @property
    def launches_block(self) -> bool:
        return os.environ.get("CUDA_LAUNCH_BLOCKING") == "1"

    def flush_prints(self, ended_by: float = float("inf")) -> None:
        if text := self.executor.prints.take(ended_by):
            self.print(text)

    # Streams and events

    def create_stream(self, blocking: bool = True) -> Stream:
        if self.monitor:
            self.monitor.expect_overlap()
        return self.timeline.create_stream(blocking)

    def record(self, event: Event, stream: Stream) -> None:
        self.clock.spend(self.host.costs.event_record)
        self.timeline.add_event(stream, self.clock.wall(), event)
        if self.monitor:
            self.monitor.order.record(event, stream)

    def stream_waits(self, stream: Stream, event: Event) -> None:
        self.timeline.hold(stream, event.time or 0.0)
        if self.monitor:
            self.monitor.order.stream_waits(stream, event)

    def synchronize(self, what: Stream | Event | None = None) -> None:
        """Waits for a stream, an event or the whole device."""
        self.host.wait(self._end_of(what), "block" if isinstance(what, Event) and what.blocking_sync else None)
        self.note_finished(what)
        self.flush_prints()

    def is_done(self, what: Stream | Event | None = None) -> bool:
        if done := self._end_of(what) <= self.clock.wall():
            self.note_finished(what)
        return done

    def note_finished(self, what: Stream | Event | None) -> None:
        """The host code that runs next can count on this work being done."""
        if self.monitor:
            self.monitor.waited(what)

    def _end_of(self, what: Stream | Event | None) -> float:
        if isinstance(what, Event):
            return what.time or 0.0
        return self.timeline.done if what is None else self.timeline.drained(what)


def _write_stdout(text: bytes) -> None:
    sys.stdout.write(text.decode(errors="replace"))
