"""A kernel's machine code. The first tier is quick to make. A kernel that proves long gets a second, quick to run."""

import numpy as np

from gputui.executor.codegen.control import ENTRY, Widened, with_inline_accesses
from gputui.executor.jit import MachineCode, compiled, native_address
from gputui.ir.code import Instruction
from gputui.ir.flow import Loop

LONGEST_OPTIMISED, LONGEST_REWRITTEN = 1500, 600
"""Lines of widened IR. Optimised code takes twice as long to make and runs a tight loop twice as fast.
The shortest kernels also have their IR rewritten, which keeps a loop's values in registers."""
LONGEST_SECOND_TIER = 12_000
SECONDS_PER_LINE, SECONDS_PER_SITE = 1e-4, 0.012
"""About what the second tier takes to make. A kernel earns it by running, or being about to run, for as long."""
MOST_NATIVES = 512


class Tiers:
    def __init__(self, widened: Widened, spaces: dict[Instruction, str]) -> None:
        self._widened, self._spaces = widened, spaces
        self.natives = np.zeros(MOST_NATIVES, np.uint64)
        loops, lines = any(isinstance(node, Loop) for node in widened.frame.nodes), widened.ir.count("\n")
        self.sweeps: list[int] = []
        self._codes: list[MachineCode] = []  # Workers may still be in the first when the second comes.
        self._use(widened, int(loops and lines < LONGEST_OPTIMISED), loops and lines < LONGEST_REWRITTEN)
        is_plain = not (widened.unit.checking or widened.unit.stepping)
        self.has_more = is_plain and lines < LONGEST_SECOND_TIER
        self._seconds_to_earn = lines * SECONDS_PER_LINE + len(widened.sites) * SECONDS_PER_SITE

    def note_running(self, seconds: float, seconds_to_come: float = 0) -> None:
        self._seconds_to_earn -= seconds
        if self._seconds_to_earn < seconds_to_come:
            self.promote()

    def promote(self, at_any_size: bool = False) -> None:
        if self.has_more or at_any_size:
            self.has_more = False
            self._use(with_inline_accesses(self._widened, self._spaces), speed=2, optimise=True)

    def _use(self, widened: Widened, speed: int, optimise: bool) -> None:
        self._codes.append(code := compiled(widened.ir, speed, optimise))
        self.natives[: len(widened.unit.natives)] = list(map(native_address, widened.unit.natives))
        self.sweeps.append(code.address(ENTRY))
