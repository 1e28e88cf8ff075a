"""What becomes of a launch whose threads all wait: for the host, another stream, the clock or each other."""

from enum import Enum, auto
from typing import Any

from gputui.executor import abi
from gputui.executor.execution import Execution
from gputui.executor.memory import Memory

LONGEST_WAIT = 1 << 44
"""The cycles, some hours' worth, after which a wait for the clock is a deadlock."""
WAIT_PRECISION = 64


class Patience(Enum):
    """What to do with a launch whose threads all wait."""

    FOR_HOST = auto()
    """Set it aside if it reads memory that the host can write."""
    FOR_HOST_AND_STREAMS = auto()
    """Or that other work could."""
    NONE = auto()


def is_set_aside(execution: Execution, memory: Memory, patience: Patience, stall: int) -> bool:
    polled = list(filter(None, map(memory.find, execution.plan.polled_addresses())))
    execution.polls_host = any(each.is_on_host for each in polled)
    if patience is Patience.FOR_HOST_AND_STREAMS and polled and stall != abi.Stall.BUSY:
        return True
    return execution.polls_host and patience is not Patience.NONE


def nudge(worker: Any, execution: Execution) -> None:
    """Nobody else will release it. A wait with a timeout leaps on, in longer and longer steps."""
    worker.skipped_cycles = 0
    if (
        execution.plan.kernel.waits_on_clock
        and worker.stall != abi.Stall.BUSY
        and execution.skipped_cycles < LONGEST_WAIT
    ):
        worker.skipped_cycles = execution.skipped_cycles // WAIT_PRECISION + 1000
        execution.skipped_cycles += worker.skipped_cycles
    elif worker.stall == abi.Stall.STUCK:
        worker.gives_up = True
    else:
        worker.patience = min(worker.patience + 1, 8)
