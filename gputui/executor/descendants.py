"""Runs the launches that a kernel has asked for, and theirs in turn."""

from collections import deque
from collections.abc import Callable

from gputui.device.spec import Device
from gputui.executor.checker.checker import joined
from gputui.executor.children import Asked, Child, check_descendants, scheduled
from gputui.executor.execution import Execution, Outcome
from gputui.executor.kernel import Kernel


class Descendants:
    def __init__(self, device: Device, run_alone: Callable[[Kernel, Asked, int], tuple[Execution, Outcome]]) -> None:
        """`run_alone` runs one launch, at a depth of nesting."""
        self._device = device
        self._run_alone = run_alone
        self.count = 0
        """Those of the host's launch that is running."""

    def finish(self, execution: Execution, outcome: Outcome, runs_tails: bool = True) -> Outcome:
        """A tail launch's own tail launches are run by the same loop, so that a long chain of them is no recursion."""
        launcher, children = execution.services.launcher, execution.children
        assert launcher
        if not outcome.fault:
            self.run_waiting(execution)
        tails = deque(launcher.tails if runs_tails and not outcome.fault else ())
        while tails and not (children and children[-1].outcome.fault):
            child, further = self._run_child(execution, tails.popleft(), launcher.depth)
            children.append(child)
            tails.extendleft(reversed(further))
        ns, placed = scheduled(self._device, outcome.ns, outcome.share >= 1, children)
        family = [outcome, *(child.outcome for child in children)]
        return outcome._replace(
            ns=ns,
            fault=next((each.fault for each in family if each.fault), None),
            findings=[finding for each in family for finding in each.findings],
            footprint=joined([each.footprint for each in family]),
            children=placed,
        )

    def run_waiting(self, parent: Execution) -> None:
        launcher, children = parent.services.launcher, parent.children
        assert launcher
        waiting, launcher.waiting = launcher.waiting, []
        for asked in waiting:
            if not (children and children[-1].outcome.fault):
                children.append(self._run_child(parent, asked, launcher.depth + 1)[0])

    def _run_child(self, parent: Execution, asked: Asked, depth: int) -> tuple[Child, list[Asked]]:
        """With the tail launches that it leaves to its parent."""
        assert parent.plan.kernel.sibling
        self.count += 1
        check_descendants(self.count, asked.place)
        kernel = parent.plan.kernel.sibling(asked.symbol)
        execution, outcome = self._run_alone(kernel, asked, depth)
        if launcher := execution.services.launcher:
            outcome = self.finish(execution, outcome, runs_tails=not asked.is_tail)
        return Child(kernel, asked, outcome), launcher.tails if launcher and asked.is_tail else []
