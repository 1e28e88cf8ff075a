"""The arrays that an entry is given."""

from math import prod
from typing import Literal, NamedTuple

import numpy as np

from gputui.course.driver.plan import UNWRITTEN, ArrayArgument
from gputui.course.format.entry import EntryParameter
from gputui.executor.memory import Allocation, Bytes
from gputui.runtime.runtime import Runtime
from gputui.runtime.work import Copy


class Buffer(NamedTuple):
    parameter: EntryParameter
    shape: tuple[int, ...]
    initial: bytes | None
    data: Bytes
    allocation: Allocation | None
    """None in pageable memory, of which the runtime knows nothing."""

    @property
    def address(self) -> int:
        return self.allocation.address if self.allocation else self.data.ctypes.data

    def holds(self, host_address: int) -> bool:
        return 0 <= host_address - self.data.ctypes.data < len(self.data)


def make_buffer(
    runtime: Runtime, parameter: EntryParameter, array: ArrayArgument, where: Literal["device", "host", "pinned"]
) -> Buffer:
    size = prod(array.shape) * np.dtype(parameter.dtype).itemsize
    contents = np.frombuffer(UNWRITTEN * size if array.data is None else array.data, np.uint8)
    if where == "host":
        return Buffer(parameter, array.shape, array.data, contents.copy(), None)
    allocation = runtime.heap.allocate(size, where)
    allocation.name = parameter.name
    allocation.data[:] = contents
    if where == "device" and array.data:  # As a copy, so that the caches and the checker know of it.
        runtime.submit(runtime.default_stream, Copy("HtoD", allocation.data, contents, size, False, blocking=True))
    return Buffer(parameter, array.shape, array.data, allocation.data, allocation)
