"""The memory that a program allocates: whether it fits, and what allocating and freeing cost."""

from gputui.device.features import MANAGED_MEMORY
from gputui.device.spec import Device
from gputui.executor.memory import Allocation, Bytes, Memory
from gputui.kinds import Kind
from gputui.problem import Problem
from gputui.runtime.checks.frees import Frees
from gputui.runtime.checks.monitor import Monitor
from gputui.runtime.errors import CudaError
from gputui.runtime.findings import Findings
from gputui.runtime.generations import lack_note
from gputui.runtime.host import Host
from gputui.runtime.timeline import Timeline


class Heap:
    def __init__(
        self,
        device: Device,
        memory: Memory,
        host: Host,
        timeline: Timeline,
        findings: Findings,
        monitor: Monitor | None,
    ) -> None:
        self.used_bytes = 0
        self.frees = Frees()
        self._device = device
        self._memory = memory
        self._host = host
        self._timeline = timeline
        self._findings = findings
        self._monitor = monitor

    def allocate(self, size: int, kind: str = "device") -> Allocation:
        """`kind` is `device`, `pinned` or `managed`."""
        device, host, costs = self._device, self._host, self._host.costs
        if kind == "managed" and not device.has(MANAGED_MEMORY):
            self._findings.add(lack_note(device, MANAGED_MEMORY, host.place))
        if kind == "device" and size > (free := device.memory.size - self.used_bytes):
            raise self._out_of_memory(f"{size:,} bytes do not fit in the {free:,} that the {device.name} has free")
        try:
            if self._monitor and kind != "device":
                allocation = self._monitor.allocate_on_host(size, kind)
            else:
                allocation = self._memory.allocate(size, kind, host.place)
        except (MemoryError, ValueError, OverflowError):
            raise self._out_of_memory(f"this computer cannot spare {size:,} bytes to stand in for the GPU's") from None
        self.used_bytes += size if kind == "device" else 0
        host.clock.spend(self._pinning_ns(size) if kind == "pinned" else costs.allocate + size / costs.allocate_rate)
        return allocation

    def pin(self, data: Bytes) -> Allocation:
        """Page-locks memory that the program already has."""
        self._host.clock.spend(self._pinning_ns(len(data)))
        if self._monitor:
            self._monitor.expect_overlap()
        return self._memory.adopt(data, "pinned", self._host.place)

    def is_pinned(self, host_address: int) -> bool:
        return self._memory.find(host_address) is not None

    def free(self, allocation: Allocation) -> None:
        """`cudaFree`, which waits for the device."""
        host = self._host
        host.wait(self._timeline.done)
        if self._monitor:
            self._monitor.waited(None)
        host.clock.spend(host.costs.free + allocation.size / host.costs.allocate_rate / 2)
        self.release(allocation)

    def release(self, allocation: Allocation) -> None:
        """Frees at no cost, for a language that defers its frees."""
        if self._memory.find(allocation.address) is allocation:
            self.used_bytes -= allocation.size if allocation.kind == "device" else 0
            self._memory.free(allocation)
            self.frees.add(allocation, self._host.place)
            if self._monitor:
                self._monitor.released(allocation)

    def _pinning_ns(self, size: int) -> float:
        return self._host.costs.pin + size / self._host.costs.pin_rate

    def _out_of_memory(self, cause: str) -> CudaError:
        places = (self._host.place,) if self._host.place else ()
        problem = Problem(Kind.OUT_OF_MEMORY, f"Out of memory: {cause}.", "Use a smaller size.", places)
        return CudaError("cudaErrorMemoryAllocation", problem)
