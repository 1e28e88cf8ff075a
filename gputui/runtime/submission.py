"""What submitting work costs the host, and CUDA's rules for when a call returns, which its name does not always say."""

from typing import NamedTuple

from gputui.device.spec import Device
from gputui.device.transfer import link_of, staging_ns
from gputui.runtime.work import Copy, Launch, Memset, Record, Routine, Work

COSTS = {Launch: "launch", Routine: "launch", Memset: "copy", Record: "event_record"}
"""The field of the device's `host` table that each kind of work costs."""


class HostCosts(NamedTuple):
    before: float
    """What the host spends to submit the work."""
    after: float | None = None
    """What the host spends once it has waited for the work; None if it does not wait."""
    awaits_earlier_work: bool = False


def host_costs(device: Device, work: Work) -> HostCosts:
    host = device.host
    if not isinstance(work, Copy):
        return HostCosts(getattr(host, COSTS[type(work)]) if type(work) in COSTS else 0)
    if work.direction in ("DtoD", "PtoP"):
        return HostCosts(host.copy)
    if work.pinned:
        return HostCosts(host.copy, 0.0 if work.blocking else None)
    staging = staging_ns(link_of(device, work.direction), work.size)
    if work.direction == "DtoH":
        return HostCosts(host.copy, staging)
    if work.size > device.to_device.staged:
        return HostCosts(host.copy + staging, 0.0)
    return HostCosts(host.copy + staging, awaits_earlier_work=work.blocking)  # It fits in the driver's buffer.
