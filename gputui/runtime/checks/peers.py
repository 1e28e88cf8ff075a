"""A kernel may use another GPU's memory only if its own GPU has been given access."""

from collections.abc import Iterable

from gputui.executor.faults import ILLEGAL_ADDRESS, Fault
from gputui.executor.memory import Allocation
from gputui.kinds import Kind
from gputui.problem import Problem
from gputui.runtime.checks.pending import describe
from gputui.runtime.work import Launch


def peer_fault(launch: Launch, touched: Iterable[Allocation], gpu: int, peers: set[int]) -> Fault | None:
    for each in touched:
        if each.kind == "device" and each.gpu != gpu and each.gpu not in peers:
            message = f"{launch.kernel.name} runs on GPU {gpu}, but uses {describe(each)}, which is on GPU {each.gpu}."
            advice = "Choose the GPU before allocating and before launching, or copy the data, or enable peer access."
            problem = Problem(Kind.WRONG_GPU, message, advice, (each.place,) if each.place else ())
            return Fault(ILLEGAL_ADDRESS, problem, (0, 0, 0), (0, 0, 0), None)
    return None
