"""What every run, checked or not, tells the user about its launches."""

from gputui.executor.children import descendants
from gputui.executor.kernel import Kernel
from gputui.kinds import Kind
from gputui.problem import Place, Problem
from gputui.runtime.checks.frees import Frees
from gputui.runtime.findings import Findings
from gputui.runtime.generations import kernel_notes
from gputui.runtime.gpu import Gpu
from gputui.runtime.host import Host
from gputui.runtime.observer import Observer
from gputui.runtime.work import Done, Launch, Work

SMALLEST_FRAME_BYTES = 16
"""On an H200, the simplest recursion fits 60 calls in the default stack but not 100, and 4,000 in 64 KiB."""


class LaunchDiagnostics(Observer):
    def __init__(self, gpu: Gpu, host: Host, frees: Frees, findings: Findings, warns_of_clocks: bool) -> None:
        self._gpu = gpu
        self._host = host
        self._frees = frees
        self._findings = findings
        self._seen: set[Kernel] = set()
        self._last_launch: tuple[Place, ...] = ()
        self._warns_of_clocks = warns_of_clocks
        self._clock_reads = 0
        self._latest: Done | None = None
        """The last launch since a clock was read."""

    def before(self, work: Work) -> None:
        if isinstance(work, Launch):
            self._last_launch = self._host.here
            self._note_features(work.kernel)

    def _note_features(self, kernel: Kernel) -> None:
        if kernel not in self._seen:
            self._seen.add(kernel)
            for note in kernel_notes(self._gpu.device, kernel):
                self._findings.add(note)

    def after(self, done: Done) -> None:
        if isinstance(launch := done.work, Launch) and (outcome := done.outcome):
            self._latest = done
            for finding in outcome.findings:
                self._findings.add(self._frees.with_host_lines(finding, self._host.place, launch), by_line=True)
            for child in descendants(outcome.children):
                self._note_features(child.kernel)
            if not outcome.fault:
                self._check_stack(launch.kernel, outcome.depth)

    def clock_was_read(self, place: Place | None) -> None:
        """Reads pair up as start and stop, so a launch that is pending at a start is a warm-up."""
        self._clock_reads += 1
        latest, self._latest = self._latest, None
        if not (self._warns_of_clocks and latest and isinstance(latest.work, Launch)) or self._clock_reads % 2:
            return
        if latest.start + latest.ns > self._host.clock.wall():
            self._warns_of_clocks, kernel = False, latest.work.kernel
            message = f"The clock is read while {kernel.name} is still running, so this times its launch alone."
            advice = f"Call {kernel.dialect.synchronize} before reading the clock, or time with events."
            self._findings.add(Problem(Kind.EARLY_CLOCK, message, advice, (place,) if place else (), "warning"))

    def warn_of_lost_output(self, synchronising_call: str) -> None:
        if self._gpu.executor.prints.pending:
            message = "A kernel printed, but the program ended before its text was fetched. A real GPU loses it too."
            advice = f"Call {synchronising_call} after the launch."
            self._findings.add(Problem(Kind.LOST_OUTPUT, message, advice, self._last_launch, "warning"))

    def warn_of_waiting(self, kernel: Kernel, launch: Place | None) -> None:
        message = f"{kernel.name} was still waiting for a value in memory when the program ended."
        advice = "Set its flag, and then wait for the kernel."
        self._findings.add(Problem(Kind.DEADLOCK, message, advice, (launch,) if launch else (), "warning"))

    def _check_stack(self, kernel: Kernel, depth: int) -> None:
        """Only a warning, since NVIDIA's compiler may turn into a loop what LLVM leaves as calls."""
        size = self._gpu.executor.limits.stack_bytes
        if depth > (most := size // SMALLEST_FRAME_BYTES):
            message = (
                f"{kernel.name} nests more than {most:,} calls, which is the most that a thread's stack of {size:,} "
                "bytes holds. On a GPU it will probably fail with an illegal address."
            )
            advice = "Use a loop. CUDA C can also ask for more: cudaDeviceSetLimit(cudaLimitStackSize, bytes)."
            self._findings.add(Problem(Kind.DEEP_RECURSION, message, advice, self._host.here, "warning"))
