"""The test for an entry that takes host arrays: kernels are shown other inputs than the host is.

Input is exchanged on its way to the device, and changed back on its way home. Results that kernels computed then
follow the other inputs. Results that the host computed do not, by whatever route they travel.
"""

import numpy as np
from numpy.lib.array_utils import byte_bounds

from gputui.course.driver.buffers import Buffer
from gputui.course.driver.shortcuts import is_telling
from gputui.profile.profile import Direction
from gputui.runtime.work import View


class Swap:
    def __init__(self, buffers: list[Buffer], others: dict[str, bytes]) -> None:
        self._results = [each for each in buffers if each.parameter.role == "out"]
        self._inputs = [(each, each.initial, others[each.parameter.name]) for each in buffers if each.initial]

    def copied(self, direction: Direction, target: View, source: View) -> None:
        if direction == "HtoD":
            self._exchange(target, source, outwards=True)
        elif direction == "DtoH" and not any(each.holds(target.ctypes.data) for each in self._results):
            self._exchange(target, target, outwards=False)

    def launching(self, shared_with_host: list[View]) -> None:
        """Kernels read pinned and managed memory with no copy."""
        self._exchanged = [view for view in shared_with_host if self._exchange(view, view, outwards=True)]

    def launched(self) -> None:
        for view in self._exchanged:
            self._exchange(view, view, outwards=False)

    def _exchange(self, target: View, on_host: View, outwards: bool) -> bool:
        """Input is known by its address or, if the host has staged it elsewhere, by its bytes."""
        data, (low, high) = target.tobytes(), byte_bounds(on_host)
        for buffer, own, other in self._inputs if target.flags.writeable else ():
            old, new = (own, other) if outwards else (other, own)
            if buffer.holds(low) and buffer.holds(high - 1):
                offset = on_host.ctypes.data - buffer.data.ctypes.data
                before, after = (
                    np.ndarray(on_host.shape, on_host.dtype, each, offset, on_host.strides) for each in (old, new)
                )
                replacement = after.tobytes() if before.tobytes() == data else None
            else:
                start = old.find(data) if is_telling(data) else -1
                replacement = new[start : start + len(data)] if start >= 0 else None
            if replacement:
                target[...] = np.frombuffer(replacement, target.dtype).reshape(target.shape)
                return True
        return False
