"""The CUDA runtime that both languages share: the host on one side, the GPUs on the other, and one door between.

A front end wraps each API call in `api`:

    with runtime.api("cudaMemset", place):
        runtime.submit(runtime.default_stream, Memset(view, 0, blocking=True))
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from gputui.executor.dialect import Dialect
from gputui.executor.kernel import Compilation, Kernel
from gputui.executor.module import Module
from gputui.kinds import Kind
from gputui.problem import Place, Problem
from gputui.profile.parts import shifted
from gputui.profile.profile import Profile
from gputui.runtime.backlog import Backlog
from gputui.runtime.checks.host_checker import HostChecker
from gputui.runtime.checks.launches import LaunchDiagnostics
from gputui.runtime.clock import VirtualClock
from gputui.runtime.errors import KernelFault
from gputui.runtime.findings import Findings
from gputui.runtime.gpu import gpus_for
from gputui.runtime.graphs.capture import Captures
from gputui.runtime.heap import Heap
from gputui.runtime.host import Host
from gputui.runtime.launch_limits import check_launch
from gputui.runtime.observer import Observed, Observer
from gputui.runtime.peers import between_peers
from gputui.runtime.pools import Pools
from gputui.runtime.recorder import Recorder
from gputui.runtime.settings import Listener, Progress, Settings
from gputui.runtime.stepper import Stepper
from gputui.runtime.submission import host_costs
from gputui.runtime.timeline import Awaited, Event, Stream
from gputui.runtime.work import Copy, Done, HostCall, Launch, View, Work

OVER_THE_BUS = ("HtoD", "DtoH")
CLOCK_READ_NS = 1000
"""Where host code takes no time, this keeps two readings apart, so that a program can divide by their difference."""


class Runtime:
    """Front ends use its methods, the `host`'s, and `heap` and `memory` for addresses. The GPUs are behind `submit`."""

    def __init__(self, settings: Settings, listener: Listener) -> None:
        self.settings = settings
        self.device = settings.device
        self.listener = listener
        self.observers: list[Observer] = []
        self.clock = VirtualClock(settings.host_time)
        self.host = host = Host(settings, self.clock)
        self.gpus = gpus = gpus_for(settings, lambda *report: listener.progress(Progress(*report)), self.observers)
        self._executor = executor = gpus[0].executor
        self.memory, self.limits = executor.memory, executor.limits
        self._findings = Findings(lambda problem: listener.problem(problem), counting=settings.check)
        self.heap = Heap(gpus, host, self._findings, self.observers, lambda: self._finish(host.gpu))
        self.pools = Pools(self.heap)
        self.captures = Captures(self.memory)
        self._backlog = Backlog(gpus, host, self.observers)

        is_plain_run = not (settings.record or settings.check)  # A profile has advice that says more.
        self._diagnostics = LaunchDiagnostics(gpus[0], host, self.heap.frees, self._findings, is_plain_run)
        self._recorder = Recorder(self.device, host)
        self.checker = HostChecker(gpus, host, self._findings) if settings.check else None
        stepper = Stepper(executor, settings.stepping, listener.paused) if settings.stepping else None
        self.observers += filter(None, (self._diagnostics, self.checker, stepper, self.pools, self._recorder))

        self._print: Callable[[bytes], object] = lambda text: sys.stdout.write(text.decode(errors="replace"))
        self._locate_host: Callable[[], Place | None] = lambda: None
        self._loaded: set[object] = set()
        """Kernels, their modules, and libraries."""
        self._clock_was_read = False

    def serve_compiled_code(
        self, print_: Callable[[bytes], object], locate: Callable[[], Place | None], move: Callable[[View, View], None]
    ) -> None:
        """Such host code has its own stdout and its own lines, and may give a copy a wild pointer."""
        self._print, self._locate_host = print_, locate
        for gpu in self.gpus:
            gpu.move_bytes = move

    @property
    def default_stream(self) -> Stream:
        return self.gpus[self.host.gpu].timeline.default_stream

    @contextmanager
    def api(self, name: str, place: Place | None, overhead: float = 0, needs_context: bool = True) -> Iterator[None]:
        """One API call. `overhead` is what the language's own wrapper spends on the way to it."""
        with self.host.call(name, self._recorder.shared(place), overhead, needs_context), Observed(self.observers):
            yield

    # Work

    def load(self, ir: str, dialect: Dialect, debug_build: bool = False, max_registers: int = 0) -> Module:
        """Takes the text described in docs/kernel-ir.md."""
        settings = self.settings
        options = Compilation(
            dialect,
            settings.unoptimised or debug_build,
            settings.check,
            settings.max_registers or max_registers,
            bool(settings.stepping),
        )
        return Module(ir, self.device, self.memory, options)

    def submit(self, stream: Stream, work: Work) -> Done | None:
        """Raises `CudaError` for an invalid launch, and `KernelFault` for a fault. None: it waits, or is captured."""
        if isinstance(work, Launch):
            check_launch(self.device, work, self.host.place)
        if self.memory.has_peers:
            work = between_peers(work, stream, self.gpus, self.host.gpu)
        if self.captures.by_stream and self.captures.take(stream, work, self.host.place):
            self.clock.spend(self.device.host.capture)
            return None
        costs = host_costs(self.device, work)
        if isinstance(work, Launch):
            self.load_kernel(work.kernel)
            self._flush_prints(ended_by=self.clock.wall())
            self.host.wait_for_queue(self.gpus[stream.gpu].timeline.queue_has_room())
        if costs.awaits_earlier_work or costs.after is not None or isinstance(work, HostCall):
            self._finish(stream)
        if costs.awaits_earlier_work:
            self.host.wait(self._end_of(stream))
        self.clock.spend(costs.before)
        if done := self._backlog.submit(stream, work):
            if costs.after is not None:
                self.host.wait(done.start + done.ns)
                self.clock.spend(costs.after)
            self._raise_any_fault(done)
        if isinstance(work, HostCall) or (isinstance(work, Copy) and work.blocking and work.direction in OVER_THE_BUS):
            self._flush_prints()
        if isinstance(work, Launch) and self.launches_block:
            self.synchronize(stream)
        return done

    def submit_node(self, stream: Stream, work: Work) -> None:
        """For the work of a graph, which costs the host nothing more."""
        timeline = self.gpus[stream.gpu].timeline
        if isinstance(work, HostCall):
            self._finish(stream)
        timeline.gap = self.device.host.node_gap
        try:
            done = self._backlog.submit(stream, work)
        finally:
            timeline.gap = self.device.host.gap
        if done:
            self._raise_any_fault(done)

    def _finish(self, what: Awaited) -> None:
        self._backlog.finish(what)
        faulted, self._backlog.faulted = self._backlog.faulted, None
        if faulted:
            self._raise_any_fault(faulted)

    def _raise_any_fault(self, done: Done) -> None:
        if isinstance(done.work, Launch) and done.outcome and (fault := done.outcome.fault):
            self._flush_prints()
            sys.stderr.write(fault.log)
            raise KernelFault(fault, self.heap.frees.with_host_lines(fault.problem, self.host.place, done.work))

    def load_kernel(self, kernel: Kernel) -> None:
        """Once for each. Eager loading does nearly all of this while it creates the context."""
        if kernel in self._loaded:
            return
        costs, is_first = self.device.host, kernel.module not in self._loaded
        self._loaded |= {kernel, kernel.module}
        ns = costs.kernel_load * is_first
        if os.environ.get("CUDA_MODULE_LOADING", "").upper() != "EAGER":
            ns = costs.module_load if is_first else costs.kernel_load
            ns += self._executor.code_bytes(kernel) / costs.load_rate
        if ns:
            self.host.pay_once(f"loading {kernel.name}", ns, self.host.place)

    def load_library(self, name: str, ns: float, how: str = "loading", place: Place | None = None) -> None:
        if name not in self._loaded:
            self._loaded.add(name)
            self.host.pay_once(f"{how} {name}", ns, place or self.host.place)

    @property
    def launches_block(self) -> bool:
        return os.environ.get("CUDA_LAUNCH_BLOCKING") == "1"

    def _flush_prints(self, ended_by: float = float("inf")) -> None:
        if text := self._executor.prints.take(ended_by):
            self._print(text)

    # Streams and events

    def create_stream(self, blocking: bool = True) -> Stream:
        for observer in self.observers:
            observer.stream_created()
        return self.gpus[self.host.gpu].timeline.create_stream(blocking)

    def synchronize(self, what: Stream | Event | None = None) -> None:
        """Waits for a stream, an event or the whole of the current GPU."""
        awaited = self._awaitable(what)
        self._finish(awaited)
        self.host.wait(self._end_of(awaited), "block" if isinstance(what, Event) and what.blocking_sync else None)
        self._note_finished(awaited)
        self._flush_prints()

    def is_done(self, what: Stream | Event | None = None) -> bool:
        awaited = self._awaitable(what)
        self._backlog.advance()
        if self._backlog.holds(awaited):
            return False
        self._finish(awaited)
        if done := self._end_of(awaited) <= self.clock.wall():
            self._note_finished(awaited)
        return done

    def _awaitable(self, what: Stream | Event | None) -> Awaited:
        self.captures.refuse_wait(awaited := what or self.host.gpu)
        return awaited

    def _note_finished(self, what: Awaited) -> None:
        for observer in self.observers:
            observer.host_waited(what)

    def _end_of(self, what: Awaited) -> float:
        if isinstance(what, Event):
            return what.time or 0.0
        return self.gpus[what].timeline.done if isinstance(what, int) else self.gpus[what.gpu].timeline.drained(what)

    # What the user is told

    def report(self, problem: Problem) -> None:
        """Tells the user now, and keeps it for the profile. A repeat is dropped."""
        self._findings.add(problem)

    def end(self, synchronising_call: str) -> None:
        """Tells of what the program has left unfinished."""
        with self.clock:
            self._backlog.advance()
            if (faulted := self._backlog.faulted) and faulted.outcome and faulted.outcome.fault:
                self.report(faulted.outcome.fault.problem)
            for queued in self._backlog.queued:
                if queued.execution:
                    self._diagnostics.warn_of_waiting(queued.execution.plan.kernel, queued.call[0])
            self._backlog.queued.clear()
            self._diagnostics.warn_of_lost_output(synchronising_call)

    def reset(self) -> None:
        """The rest of `cudaDeviceReset`, once the program's memory is freed."""
        self.host.contexts.discard(self.host.gpu)
        self.gpus[self.host.gpu].peers.clear()
        self._loaded.clear()
        self._executor.reset()

    def note_host_clock_read(self, place: Place | None) -> None:
        if not self.settings.host_time:
            self.clock.spend(CLOCK_READ_NS)
        self.host.note_clock_read(place)
        self._diagnostics.clock_was_read(place)
        self.note_clock_read()

    def note_clock_read(self) -> None:
        """The program has read a host clock or an event's time."""
        if not self._clock_was_read:
            self._clock_was_read = True
            message = f"GPU times that this program sees are modelled for the {self.device.name}, not measured."
            self.report(Problem(Kind.MODELLED_CLOCK, message, severity="note"))

    def executing(self) -> Place | None:
        """The line that a kernel, or else compiled host code, is on. Any thread may ask."""
        return self._executor.executing() or self._locate_host()

    def set_profiling(self, on: bool) -> None:
        self.host.recording = on and self.settings.record

    @contextmanager
    def checking(self) -> Iterator[list[Problem]]:
        """Checks one part of a run that is otherwise unchecked."""
        usual, self.settings = self.settings, replace(self.settings, check=True)
        with self._executor.checking(), self._findings.apart() as findings:
            self.checker = checker = HostChecker(self.gpus, self.host, self._findings)
            checker.stream_created()
            self.observers.append(checker)
            try:
                yield findings
            finally:
                for gpu in self.gpus:
                    checker.host_waited(gpu.number)
                checker.call_began()  # It leaves no page protected.
                self.observers.remove(checker)
                self.settings, self.checker = usual, None

    def adopt(self, profile: Profile) -> None:
        """Takes in the run of a child process, as if it had begun now."""
        if self.host.recording:
            self._recorder.adopt(shifted(profile, self.clock.wall(), self.host.correlation))
        self.host.correlation += max((call.correlation for call in profile.calls), default=0)
        self.clock.spend(max((call.start + call.ns for call in profile.calls), default=0))

    def forget(self) -> None:
        """Drops what has been recorded and told, for a session that has no end."""
        self._recorder.clear()
        self._findings.clear()
        self._clock_was_read = False

    def profile(self, command: tuple[str, ...]) -> Profile:
        migration = self._executor.migration
        for allocation in list(self.memory.managed):
            migration.notice_host(allocation)
        return self._recorder.profile(command, self._findings.all(), migration.totals)
