"""CUDA's rules for when a copy's call returns, which is not always what its name says."""

from typing import NamedTuple

from gputui.device.spec import Device
from gputui.device.transfer import copy_ns, link_of, staging_ns
from gputui.profile.profile import Direction

ACROSS_THE_BUS = ("HtoD", "DtoH")


class CopyCosts(NamedTuple):
    before: float
    """What the host spends to submit it."""
    ns: float
    """The device's time."""
    after: float | None = None
    """What the host spends once it has waited for the copy; None if it does not wait."""
    awaits_earlier_work: bool = False


def copy_costs(device: Device, direction: Direction, size: int, pinned: bool, blocking: bool) -> CopyCosts:
    """`blocking` says that the call is not of the `Async` kind."""
    submitting, ns = device.host.copy, copy_ns(device, direction, size, pinned)
    if direction not in ACROSS_THE_BUS:
        return CopyCosts(submitting, ns)
    if pinned:
        return CopyCosts(submitting, ns, 0.0 if blocking else None)
    staging = staging_ns(link_of(device, direction), size)
    if direction == "DtoH":
        return CopyCosts(submitting, ns, staging)
    if size > device.to_device.staged:
        return CopyCosts(submitting + staging, ns, 0.0)
    return CopyCosts(submitting + staging, ns, awaits_earlier_work=blocking)  # It fits in the driver's buffer.
