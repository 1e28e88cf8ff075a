"""Places a kernel's shared and local arrays. Each gets a region of its own, so overrunning one is caught."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gputui.executor import abi
from gputui.executor.memory import LOCAL_WINDOW, PARAMETER_WINDOW, SHARED_WINDOW, SPACING
from gputui.ir.code import PARAMETERS, Program, Variable
from gputui.ir.layout import aligned
from gputui.ir.operations import Op
from gputui.symbols import bare_name

STACK = "<stack>"
STACK_BYTES = 16384
"""The room for each thread's local arrays in recursive functions."""
DYNAMIC_ALIGN = 16
SHARED_SPAN = 1 << 31
"""PTX keeps a shared address in 32 bits, which programs often hold in an `int`."""


@dataclass(frozen=True)
class PlacedArray:
    name: str
    space: str
    address: int
    offset: int
    size: int
    shape: tuple[int, ...] = ()
    is_dynamic: bool = False


def source_name(symbol: str) -> str:
    """The variable's own name, without C++'s mangling or the suffixes that make symbols unique."""
    return bare_name(symbol.partition(".")[0]) if symbol.startswith("_Z") else symbol.partition(".")[0]


class ArrayLayout:
    def __init__(self, program: Program) -> None:
        variables = dict(program.variables)
        if any(instruction.op is Op.STACK for instruction in program.instructions()):
            variables[STACK] = Variable("the call stack", "local", STACK_BYTES, DYNAMIC_ALIGN)
        self.addresses = {PARAMETERS: PARAMETER_WINDOW}
        self.arrays: list[PlacedArray] = []
        self.static_shared = self._place(variables, "shared", SHARED_WINDOW)
        self.dynamic_offset = aligned(self.static_shared, DYNAMIC_ALIGN)
        self._dynamic = SHARED_WINDOW + SHARED_SPAN - SPACING + self.dynamic_offset
        self.addresses |= {name: self._dynamic for name, each in variables.items() if each.space == "dynamic shared"}
        self.local_size = self._place(variables, "local", LOCAL_WINDOW)

    def _place(self, variables: dict[str, Variable], space: str, window: int) -> int:
        """An address agrees with its offset in the low bits, which choose the bank."""
        end, spacing = 0, SPACING
        while space == "shared" and (len(variables) + 2) * spacing > SHARED_SPAN - SPACING:
            spacing //= 2
        for symbol, variable in variables.items():
            if variable.space == space:
                offset = aligned(end, variable.align)
                self.addresses[symbol] = window + (len(self.arrays) + 1) * spacing + offset
                self.arrays.append(
                    PlacedArray(
                        source_name(variable.name), space, self.addresses[symbol], offset, variable.size, variable.shape
                    )
                )
                end = offset + variable.size
        return end

    def with_dynamic(self, size: int) -> list[PlacedArray]:
        dynamic = PlacedArray(
            "dynamic shared memory", "shared", self._dynamic, self.dynamic_offset, size, is_dynamic=True
        )
        return sorted([*self.arrays, dynamic], key=lambda array: array.address)

    def regions(self, dynamic_shared: int, parameters: NDArray[np.uint8]) -> NDArray[np.uint64]:
        rows = [(PARAMETER_WINDOW, len(parameters), parameters.ctypes.data, abi.Space.CONSTANT, 0, 0, False)]
        rows += [
            (array.address, array.size, array.offset, abi.Space[array.space.upper()], array.offset, 0, False)
            for array in self.with_dynamic(dynamic_shared)
        ]
        return np.array(rows, np.uint64)
