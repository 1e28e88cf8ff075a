"""The memory that a program allocates: whether it fits, and what allocating and freeing cost."""

from collections.abc import Callable

from gputui.device.features import MANAGED_MEMORY
from gputui.executor.memory import Allocation, Bytes, MemoryKind
from gputui.kinds import Kind
from gputui.problem import Problem
from gputui.runtime.checks.frees import Frees
from gputui.runtime.errors import CudaError
from gputui.runtime.findings import Findings
from gputui.runtime.generations import lack_note
from gputui.runtime.gpu import Gpu
from gputui.runtime.host import Host
from gputui.runtime.observer import Observer


class Heap:
    def __init__(
        self,
        gpus: list[Gpu],
        host: Host,
        findings: Findings,
        observers: list[Observer],
        finish_work: Callable[[], None],
    ) -> None:
        self.frees = Frees()
        self._gpus = gpus
        self._used = [0] * len(gpus)
        self._memory = gpus[0].memory
        self._host = host
        self._findings = findings
        self._observers = observers
        self._finish_work = finish_work

    @property
    def _gpu(self) -> Gpu:
        return self._gpus[self._host.gpu]

    @property
    def free_bytes(self) -> int:
        return self._gpu.device.memory.size - self._used[self._host.gpu]

    def allocate(
        self, size: int, kind: MemoryKind = "device", from_pool: bool = False, contents: Bytes | None = None
    ) -> Allocation:
        """A pool has paid the driver already."""
        device, host = self._gpu.device, self._host
        if kind == "managed" and not device.has(MANAGED_MEMORY):
            self._findings.add(lack_note(device, MANAGED_MEMORY, host.place))
        if kind == "device" and size > (free := self.free_bytes):
            raise self._out_of_memory(f"{size:,} bytes do not fit in the {free:,} that the {device.name} has free")
        try:
            allocation = self._memory.allocate(size, kind, host.place, contents=contents)
        except (MemoryError, OSError, ValueError, OverflowError):
            raise self._out_of_memory(f"this computer cannot spare {size:,} bytes to stand in for the GPU's") from None
        allocation.gpu = host.gpu
        self._used[host.gpu] += size if kind == "device" else 0
        if kind == "pinned":
            host.clock.spend(self._pinning_ns(size))
        elif not from_pool:
            self.pay_for_allocation(size)
        return self._announce(allocation)

    def pay_for_allocation(self, size: int) -> None:
        self._host.clock.spend(self._host.costs.allocate + size / self._host.costs.allocate_rate)

    def pin(self, data: Bytes) -> Allocation:
        """Page-locks memory that the program already has."""
        self._host.clock.spend(self._pinning_ns(len(data)))
        return self._announce(self._memory.adopt(data, "pinned", self._host.place))

    def is_pinned(self, host_address: int) -> bool:
        return self._memory.find(host_address) is not None

    def free(self, allocation: Allocation) -> None:
        """`cudaFree`, which waits for the device."""
        self.pay_for_free(allocation.size)
        for observer in self._observers:
            observer.host_waited(self._host.gpu)
        self.release(allocation)

    def pay_for_free(self, size: int = 0) -> None:
        host = self._host
        self._finish_work()
        host.wait(self._gpu.timeline.done)
        host.clock.spend(host.costs.free + size / host.costs.allocate_rate / 2)

    def release(self, allocation: Allocation) -> None:
        """Frees at no cost, for a language that defers its frees."""
        if self._memory.find(allocation.address) is allocation:
            self._used[allocation.gpu] -= allocation.size if allocation.kind == "device" else 0
            if allocation.kind == "managed":
                self._gpu.executor.migration.notice_host(allocation)
            self._memory.free(allocation)
            self._gpu.executor.repeats.forget(allocation)
            self.frees.add(allocation, self._host.place)
            for observer in self._observers:
                observer.released(allocation)

    def _announce(self, allocation: Allocation) -> Allocation:
        for observer in self._observers:
            observer.allocated(allocation)
        return allocation

    def _pinning_ns(self, size: int) -> float:
        return self._host.costs.pin + size / self._host.costs.pin_rate

    def _out_of_memory(self, cause: str) -> CudaError:
        problem = Problem(Kind.OUT_OF_MEMORY, f"Out of memory: {cause}.", "Use a smaller size.", self._host.here)
        return CudaError("cudaErrorMemoryAllocation", problem)
