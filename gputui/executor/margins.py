"""Room for the small overruns that a GPU lets pass. What lands there can be read back, and harms no other array."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from gputui.device.occupancy import round_up
from gputui.device.spec import Device
from gputui.executor import abi
from gputui.executor.context import LaunchContext
from gputui.executor.layout import PlacedArray
from gputui.executor.memory import HOST_MARGIN, SPACES, Allocation, Bytes
from gputui.executor.overruns import Overrun
from gputui.ir.scalarise import WIDEST_ACCESS

DEVICE_MARGIN = 2 << 20
"""The driver maps device memory in pages of this size."""
LOCAL_MARGIN = 32 << 10


def shared_reach(device: Device, shared_size: int) -> int:
    """How far an index can stray and still be in the block's shared memory, in some order of its arrays."""
    return round_up(shared_size, device.limits.shared_unit) + device.limits.shared_reserved


class Margins:
    def __init__(self) -> None:
        self._beside: WeakKeyDictionary[Allocation, dict[bool, Bytes]] = WeakKeyDictionary()
        self._local = np.zeros(LOCAL_MARGIN, np.uint8)

    def region_for(self, overrun: Overrun, size: int, context: LaunchContext) -> Any:
        """A native `Region` that holds the access, or None where a GPU would fault."""
        holder, offset, wrapped_by = overrun
        if isinstance(holder, Allocation):
            region = None if wrapped_by else self._of_allocation(holder, offset, context)
        else:  # These addresses have 32 bits on a GPU, so an unsigned index wraps round to where it was meant to be.
            region = self._of_array(holder, offset < 0, context)
            region.address += wrapped_by
        return (
            region
            if region and 0 <= holder.address + wrapped_by + offset - region.address <= region.size - size
            else None
        )

    def _of_array(self, array: PlacedArray, is_before: bool, context: LaunchContext) -> Any:
        host, space, length = self._local.ctypes.data, abi.Space.GLOBAL, LOCAL_MARGIN
        if array.space == "shared":
            whole = context.kernel.layout.dynamic_offset + context.config.dynamic_shared
            reach, reserved = shared_reach(context.device, whole), context.device.limits.shared_reserved
            host, space = round_up(whole, WIDEST_ACCESS) + (0 if is_before else reach), abi.Space.SHARED
            length = whole - array.size + reserved if is_before else reach - reserved - array.size
        return abi.Region(array.address - length if is_before else array.address + array.size, length, host, space)

    def _of_allocation(self, allocation: Allocation, offset: int, context: LaunchContext) -> Any:
        def region(start: int, size: int, host: int) -> Any:
            space = SPACES.get(allocation.kind, abi.Space.GLOBAL)
            return abi.Region(allocation.address + start, size, host, space, max(0, allocation.physical + start))

        if allocation.is_on_host:
            whole = region(-HOST_MARGIN, allocation.size + 2 * HOST_MARGIN, allocation.host - HOST_MARGIN)
            return whole if allocation.owns_its_pages else None
        if 0 <= offset < allocation.size:
            return region(0, round_up(allocation.size, WIDEST_ACCESS), allocation.host)
        if offset > 0 and allocation.size % DEVICE_MARGIN == 0 and _is_last(allocation, context):
            return None
        sides = self._beside.setdefault(allocation, {})
        if (offset < 0) not in sides:  # Two workers may get here together, and both must use the one that is kept.
            sides.setdefault(offset < 0, np.zeros(DEVICE_MARGIN, np.uint8))
        return region(-DEVICE_MARGIN if offset < 0 else allocation.size, DEVICE_MARGIN, sides[offset < 0].ctypes.data)


def _is_last(allocation: Allocation, context: LaunchContext) -> bool:
    """Nothing is mapped after the last allocation, if that fills its pages."""
    return not any(each.kind == "device" and each.address > allocation.address for each in context.memory.allocations())
