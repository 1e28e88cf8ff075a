"""Runs one launch, and says what it did and how long the device would take."""

from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_void_p, cast
from functools import lru_cache
from time import perf_counter

from gputui.device.spec import Device
from gputui.executor import thread_pool
from gputui.executor.caches import Caches
from gputui.executor.checker.checker import Checker
from gputui.executor.children import Asked, Launcher
from gputui.executor.context import LaunchContext
from gputui.executor.costing.estimator import Footage, TimeEstimate, TimeEstimator
from gputui.executor.descendants import Descendants
from gputui.executor.device_heap import DeviceHeap
from gputui.executor.execution import Execution, Outcome
from gputui.executor.faults import explain
from gputui.executor.kernel import Kernel, LaunchConfig, place_of
from gputui.executor.limits import DeviceLimits
from gputui.executor.margins import Margins
from gputui.executor.memory import Allocation, Memory
from gputui.executor.migration import Migration
from gputui.executor.plan import Plan
from gputui.executor.prints import PrintBuffer
from gputui.executor.progress import ProgressReports, Reporter
from gputui.executor.repeats import Repeats
from gputui.executor.services import DeviceState, Services
from gputui.executor.stepper import WarpTracer
from gputui.executor.waiting import Patience, is_set_aside, nudge
from gputui.limits import available_cores
from gputui.problem import Place
from gputui.profile.bottlenecks import SERIAL
from gputui.profile.stepping import Seek, Steps

THREAD_HANDOVER_SECONDS = 50e-6
"""No tier makes this part of a launch shorter."""


class Executor:
    def __init__(
        self, device: Device, memory: Memory, cores: int, report: Reporter, check: bool, strict_bounds: bool
    ) -> None:
        self.limits = DeviceLimits()
        self.prints = PrintBuffer(self.limits)
        self.checker = Checker(memory) if check else None
        self.caches = Caches(device)
        self.migration = Migration(device)
        self._state = DeviceState(self.prints, None if check or strict_bounds else Margins())
        self._device = device
        self.memory = memory
        self._cores = 1 if check else cores or available_cores()
        self._cycle = 0
        self._descendants = Descendants(device, self._run_child)
        self._running: Plan | None = None
        self._estimator = TimeEstimator(device, self.caches)
        self._progress = ProgressReports(report, self.executing)
        self.repeats = Repeats(memory, is_on=not (check or strict_bounds))
        self._plan = lru_cache(maxsize=64)(self._make_plan)

    def executing(self) -> Place | None:
        """A line that the running kernel is on, if one is running. Any thread may ask."""
        if (plan := self._running) is None:
            return None
        worker = min(plan.workers, key=lambda worker: worker.finished)
        return place_of(plan.kernel.widened.blocks[worker.executing].instructions[-1].location)

    @contextmanager
    def checking(self) -> Iterator[None]:
        """What is allocated already is taken to have been written."""
        usual = self.checker, self._state.margins, self._cores, self.repeats.is_on
        self.checker, self._state.margins, self._cores, self.repeats.is_on = Checker(self.memory), None, 1, False
        for allocation in self.memory.allocations():
            self.checker.written(allocation.data)
        try:
            yield
        finally:
            self.checker, self._state.margins, self._cores, self.repeats.is_on = usual

    def reset(self) -> None:
        vars(self.limits).update(vars(DeviceLimits()))
        if self._state.heap:
            self.memory.free(self._state.heap.allocation)
            self._state.heap = None

    def code_bytes(self, kernel: Kernel) -> float:
        return self._estimator.tally(kernel, kernel.registers).code_bytes

    def reuse(self, kernel: Kernel, config: LaunchConfig, parameters: bytes) -> Outcome | None:
        """None if the launch must be run."""
        if not (earlier := self.repeats.find((kernel, config, parameters))):
            return None
        self._estimator.replay(earlier.footage)
        self._progress.note_launch(kernel.name)
        return self._outcome(earlier.plan, earlier.footage, earlier.depth)._replace(touched=tuple(earlier.accesses))

    def begin(self, kernel: Kernel, config: LaunchConfig, parameters: bytes, sample: bool, depth: int = 0) -> Execution:
        context = LaunchContext(kernel, config, parameters, self.memory, self._device)
        shape = kernel, config, sample, 1 if kernel.combinable_roots and context.has_aliased_atomics() else self._cores
        if (plan := self._plan(*shape)).services:  # An equal launch has been set aside.
            plan = self._make_plan(*shape)
        self.migration.before_launch(self.memory.managed)
        if kernel.reads_clock and not (self.checker or kernel.launches_kernels):
            self._rehearse(plan, context)
        return self._prepare(plan, context, self.checker, depth)

    def advance(self, execution: Execution, patience: Patience, waited_ns: float = 0) -> Outcome | None:
        """None if it has been set aside. `waited_ns` has passed on its clock since it last ran."""
        if not self._run(execution, patience, round(waited_ns * self._device.mhz / 1000)):
            execution.kept_alive = self.memory.allocations()
            return None
        outcome = self._conclude(execution)
        if execution.services.launcher:
            outcome = self._descendants.finish(execution, outcome)
        self._descendants.count = 0
        return outcome

    def _conclude(self, execution: Execution) -> Outcome:
        plan, services = execution.plan, execution.services
        accesses, context = self.memory.take_touched(plan.regions), services.context
        findings, footprint = execution.checked.end() if execution.checked else ([], {})
        footage = self._estimator.observe(plan, self._migrate(plan, tuple(accesses)))
        faulted = min(
            (each for each in plan.workers if each.fault.kind), key=lambda each: each.fault.block, default=None
        )
        fault = explain(faulted, context)._replace(log=services.assertion_lines) if faulted else None
        depth, findings = max(each.deepest for each in plan.workers), findings + services.problems
        is_clean = not (fault or findings or execution.kept_alive) and plan.running == plan.blocks
        self.repeats.note((plan.kernel, context.config, context.parameters), plan, footage, depth, accesses, is_clean)
        outcome = self._outcome(plan, footage, depth)
        return outcome._replace(fault=fault, findings=findings, footprint=footprint, touched=tuple(accesses))

    def _outcome(self, plan: Plan, footage: Footage, depth: int) -> Outcome:
        ns, analysis, _ = self._estimator.estimate(plan, footage)
        if plan.kernel.reads_clock:  # What the kernel saw is then the truth, however long it chose to spin.
            seen = (int(plan.slot_clocks.max()) - plan.first_cycle) * 1000 / self._device.mhz
            ns = self._device.launch_floor + seen + sum(analysis.limits.get(part, 0) for part in SERIAL)
        self._cycle += round(ns * self._device.mhz / 1000)
        share, sampled = min(1.0, plan.blocks / plan.resident), plan.running < plan.blocks
        return Outcome(ns, share, plan.registers, analysis, sampled, depth, None, [], {}, ns)

    def _run_child(self, kernel: Kernel, asked: Asked, depth: int) -> tuple[Execution, Outcome]:
        execution = self.begin(kernel, asked.config, asked.parameters, False, depth)
        self._run(execution, Patience.NONE)
        return execution, self._conclude(execution)

    def replay(self, kernel: Kernel, config: LaunchConfig, parameters: bytes, seek: Seek, launch: int) -> Steps:
        """Runs as much of a launch as one warp's steps need, and undoes it."""
        context = LaunchContext(kernel, config, parameters, self.memory, self._device)
        plan, tracer = self._make_plan(kernel, config, False, self._cores), WarpTracer(context, seek)
        plan.launch.step, plan.launch.stepped_block = cast(tracer.callback, c_void_p).value, seek.block_number
        needed = None if kernel.runs_in_order else range(seek.block_number, seek.block_number + 1)
        self._try_out(plan, context, needed)
        return tracer.result(launch)

    def _make_plan(self, kernel: Kernel, config: LaunchConfig, sample: bool, cores: int) -> Plan:
        plan = Plan(kernel, config, self._device, self.caches, cores, sample)
        plan.cycles[:] = self._estimator.tally(kernel, plan.registers).guessed_cycles
        return plan

    def _prepare(self, plan: Plan, context: LaunchContext, checker: Checker | None, depth: int = 0) -> Execution:
        if plan.kernel.uses_heap and not self._state.heap:
            self._state.heap = DeviceHeap(self.memory.allocate(self.limits.heap_bytes, "heap", name="the device heap"))
        kernel = plan.kernel
        launcher = (
            Launcher(self._device, self.limits, depth, kernel.waits_for_children) if kernel.launches_kernels else None
        )
        checked, services = checker.begin(context) if checker else None, Services(context, self._state, launcher)
        plan.prepare(services, self.memory.regions(), self._cycle, checked.address if checked else 0)
        return Execution(plan, services, checked)

    def _rehearse(self, plan: Plan, context: LaunchContext) -> None:
        """A kernel's clock must tick at the pace of the whole launch, so the launch is run once and then undone."""
        if (paced := self._try_out(plan, context)) is not None:
            plan.cycles[:] = paced.paced_cycles

    def _try_out(self, plan: Plan, context: LaunchContext, blocks: range | None = None) -> TimeEstimate | None:
        """Leaves no trace. None if the launch waits for the host, or only some blocks were run."""
        execution = self._prepare(plan, context, None)
        writable = None if plan.kernel.uses_heap else context.writable()
        if blocks:
            plan.launch.next_block, plan.launch.last_turn = blocks.start, blocks.stop
        saved, ways, heap = (
            self.memory.snapshot(self.memory.allocations() if writable is None else writable),
            self.caches.l2.ways.copy(),
            self._state.heap,
        )
        self._state.heap = heap and heap.copy()
        with self.prints.muted():
            if not (has_ended := self._run(execution, Patience.FOR_HOST)):
                for worker in plan.workers:
                    worker.halted = True
                self._run(execution, Patience.NONE)
        estimate = (
            self._estimator.estimate(plan, self._estimator.observe(plan, 0))
            if has_ended and not plan.launch.step
            else None
        )
        self.caches.l2.ways[:], self._state.heap = ways, heap
        for live, copy in saved:
            live[:] = copy
        return estimate

    def _migrate(self, plan: Plan, touched: tuple[Allocation, ...]) -> float:
        if not self.memory.managed:
            return 0
        return self.migration.fault_in([each for each in touched if each.kind == "managed"], plan.running < plan.blocks)

    def _run(self, execution: Execution, patience: Patience, waited_cycles: int = 0) -> bool:
        """Whether it has ended."""
        plan = self._running = execution.plan
        progress, last = self._progress, perf_counter()
        progress.begin(plan)

        def tick() -> None:
            nonlocal last
            if plan.kernel.tiers.has_more and plan.running == plan.blocks:
                seconds, done = (perf_counter() - last) * len(workers), plan.launch.blocks_done
                plan.kernel.tiers.note_running(
                    seconds, progress.seconds * len(workers) * (plan.running - done) / max(done, 1) * bool(done)
                )
                plan.use_fastest_tier()
                last = perf_counter()
            progress.tick()

        workers = [each for each in plan.workers if each.stall] or plan.workers
        for worker in workers:
            worker.skipped_cycles = waited_cycles if plan.kernel.waits_on_clock else 0
        try:
            while True:
                thread_pool.run(workers, tick)
                if not (workers := [each for each in workers if each.stall]):
                    plan.services = None
                    plan.kernel.tiers.note_running(perf_counter() - last - THREAD_HANDOVER_SECONDS)
                    return True
                plan.keep_regions()
                if plan.launch.has_children:
                    with self.caches.traces_kept(plan.workers[0]):
                        self._descendants.run_waiting(execution)
                    plan.launch.has_children, self._running = False, plan
                    continue
                if is_set_aside(execution, self.memory, patience, max(each.stall for each in workers)):
                    return False
                for worker in workers:
                    nudge(worker, execution)
                progress.tick()
        except BaseException:
            plan.services = None
            raise
        finally:
            progress.close()
            self._running = None
