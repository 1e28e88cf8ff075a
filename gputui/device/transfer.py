"""How long a copy keeps the device busy."""

from gputui.device.spec import Device, Link
from gputui.profile.profile import Direction


def copy_ns(device: Device, direction: Direction, size: int, pinned: bool) -> float:
    if direction in ("DtoD", "memset"):
        moved = size if direction == "memset" else 2 * size
        return device.launch_floor + moved / (device.memory.dram_rate * device.memory.dram_efficiency)
    if direction == "PtoP":
        return _peer_ns(device, size, is_direct=pinned)
    link = link_of(device, direction)
    crossing = size / link.rate
    if not pinned and size > link.staged:
        crossing = max(crossing, (size - link.chunk) / link.pageable_rate + link.chunk / link.rate)
    return link.latency + crossing


def _peer_ns(device: Device, size: int, is_direct: bool) -> float:
    """Without peer access, the driver passes the data through the host's memory, a piece at a time."""
    down, up = device.to_host, device.to_device
    if is_direct:
        return down.latency + size / (device.peer_rate or min(down.rate, up.rate))
    return down.latency + up.latency + size / min(down.rate, up.rate) + min(size, down.chunk) / max(down.rate, up.rate)


def staging_ns(link: Link, size: int) -> float:
    """The host's share of a pageable copy that no bus transfer overlaps."""
    return (size if size <= link.staged else link.chunk) / link.pageable_rate


def link_of(device: Device, direction: Direction) -> Link:
    return device.to_device if direction == "HtoD" else device.to_host
