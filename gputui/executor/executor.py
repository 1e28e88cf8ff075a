"""Runs one launch, and says what it did and how long the device would take."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import c_void_p, cast
from functools import lru_cache
from typing import NamedTuple

from gputui.device.spec import Device
from gputui.executor import thread_pool
from gputui.executor.caches import Caches
from gputui.executor.checker.checker import Checker, Footprint
from gputui.executor.costing.estimator import TimeEstimator
from gputui.executor.faults import Fault, explain
from gputui.executor.kernel import Kernel, LaunchConfig, place_of
from gputui.executor.limits import DeviceLimits
from gputui.executor.memory import Allocation, Memory
from gputui.executor.migration import Migration
from gputui.executor.plan import Plan
from gputui.executor.prints import PrintBuffer
from gputui.executor.stepper import WarpTracer
from gputui.limits import available_cores
from gputui.problem import Place, Problem
from gputui.profile.analysis import Analysis, Bottleneck
from gputui.profile.stepping import Seek, Steps

QUIET_SECONDS, REPORT_SECONDS = 1.0, 0.2
Reporter = Callable[[str, int, int, float, Place | None], None]
"""Takes the kernel's name, the blocks done and in all, the seconds so far, and a line that is executing."""


class Outcome(NamedTuple):
    ns: float
    share: float
    """The share of the GPU's block slots that this launch fills."""
    registers: int
    analysis: Analysis
    sampled: bool
    depth: int
    """The most calls that any thread had nested."""
    fault: Fault | None
    findings: list[Problem]
    footprint: dict[Allocation, Footprint]
    """The bytes that the launch touched. Like the findings, it is empty unless checking."""


class Executor:
    def __init__(self, device: Device, memory: Memory, cores: int, report: Reporter, check: bool = False) -> None:
        self.limits = DeviceLimits()
        self.prints = PrintBuffer(self.limits)
        self.checker = Checker(device, memory, self.prints) if check else None
        self.caches = Caches(device)
        self.migration = Migration(device)
        self._device = device
        self._memory = memory
        self._cores = 1 if check else cores or available_cores()
        self._report = report
        self._cycle = 0
        self._running: tuple[Kernel, Plan] | None = None
        self._estimator = TimeEstimator(device, self.caches)
        self._plan = lru_cache(maxsize=64)(self._make_plan)

    def executing(self) -> Place | None:
        """A line that the running kernel is on, if one is running. Any thread may ask."""
        if (running := self._running) is None:
            return None
        kernel, plan = running
        each = min(plan.buffers, key=lambda each: each.worker.finished)
        return place_of(kernel.widened.blocks[each.worker.executing].instructions[-1].location)

    def run(self, kernel: Kernel, config: LaunchConfig, parameters: bytes, sample: bool = False) -> Outcome:
        plan = self._plan(kernel, config, sample)
        on_host = self.migration.on_host(self._memory.managed)
        if kernel.reads_clock and not self.checker:
            self._rehearse(plan, parameters)
        self._run_to_the_end(plan, parameters, self.checker.begin(kernel, config, parameters) if self.checker else 0)
        findings, footprint = self.checker.end() if self.checker else ([], {})
        ns, analysis, _ = self._estimator.estimate(plan, self._migrate(on_host))
        if kernel.reads_clock:  # What the kernel saw is then the truth, however long it chose to spin.
            seen = (int(plan.slot_clocks.max()) - self._cycle) * 1000 / self._device.mhz
            ns = self._device.launch_floor + seen + analysis.limits.get(Bottleneck.MIGRATION, 0)
        self._cycle += round(ns * self._device.mhz / 1000)

        faults = (each for each in plan.workers if each.fault.kind)
        faulted = min(faults, key=lambda each: each.fault.block, default=None)
        fault = explain(faulted, kernel, config, self._memory) if faulted else None
        share = min(1.0, plan.blocks / plan.resident)
        sampled, depth = plan.running < plan.blocks, max(each.deepest for each in plan.workers)
        return Outcome(ns, share, plan.registers, analysis, sampled, depth, fault, findings, footprint)

    def replay(self, kernel: Kernel, config: LaunchConfig, parameters: bytes, seek: Seek, launch: int) -> Steps:
        """Runs as much of a launch as one warp's steps need, and undoes it."""
        plan = self._make_plan(kernel, config, sample=False)
        tracer = WarpTracer(kernel, config, seek)
        plan.launch.step, plan.launch.stepped_block = cast(tracer.callback, c_void_p).value, seek.block_number
        needed = range(plan.blocks) if kernel.runs_in_order else range(seek.block_number, seek.block_number + 1)
        with self._undone():
            self._run_to_the_end(plan, parameters, blocks=needed)
        return tracer.result(launch)

    @contextmanager
    def _undone(self) -> Iterator[None]:
        saved, ways = self._memory.snapshot(), self.caches.l2.ways.copy()
        with self.prints.muted():
            yield
        self.caches.l2.ways[:] = ways
        for live, copy in saved:
            live[:] = copy

    def _make_plan(self, kernel: Kernel, config: LaunchConfig, sample: bool) -> Plan:
        plan = Plan(kernel, config, self._device, self.caches, self._cores, sample)
        plan.cycles[:] = self._estimator.tally(kernel, plan.registers).guessed_cycles
        plan.launch.print = self.prints.callback_address
        return plan

    def _rehearse(self, plan: Plan, parameters: bytes) -> None:
        """A kernel's clock must tick at the pace of the whole launch, so the launch is run once and then undone."""
        with self._undone():
            self._run_to_the_end(plan, parameters)
            plan.cycles[:] = self._estimator.estimate(plan, 0).paced_cycles

    def _migrate(self, on_host: list[Allocation]) -> float:
        if not self._memory.managed:
            return 0
        touched = [each for each in self._memory.take_touched() if each.kind == "managed"]
        for allocation in touched:
            self.migration.to_device(allocation)
        return self.migration.stall_ns([each for each in touched if each in on_host])

    def _run_to_the_end(self, plan: Plan, parameters: bytes, checker: int = 0, blocks: range | None = None) -> None:
        plan.prepare(parameters, self._memory.regions(), self._cycle, checker)
        if blocks:
            plan.launch.next_block, plan.launch.last_turn = blocks.start, blocks.stop
        kernel, began, reported = plan.kernel, time.monotonic(), False
        self._running = kernel, plan
        unfinished = thread_pool.start([each.address for each in plan.buffers])
        try:
            for lock in unfinished:
                while not lock.acquire(timeout=REPORT_SECONDS):
                    if (seconds := time.monotonic() - began) >= QUIET_SECONDS:
                        done, reported = min(plan.launch.blocks_done, plan.running - 1), True
                        self._report(kernel.name, done, plan.running, seconds, self.executing())
        except BaseException:
            # The workers must let go of memory that the program may free next.
            for each in plan.buffers:
                each.worker.halted = True
            while not all(each.worker.finished for each in plan.buffers):
                time.sleep(0.001)
            raise
        finally:
            if reported:
                self._report(kernel.name, plan.running, plan.running, time.monotonic() - began, None)
            self._running = None
