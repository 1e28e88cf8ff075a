"""A device and its context, each of which leads to the other."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from typing import Any, NamedTuple

from gputui.kinds import Kind
from gputui.languages.python.host_api.device.attributes import attribute
from gputui.languages.python.host_api.errors import explained, lacking
from gputui.languages.python.host_api.memory import pointers
from gputui.languages.python.host_api.session import Parameters, Result, host_call, session
from gputui.reports.units import counted


class Name(str):
    """Older releases of Numba gave bytes, so many tutorials decode the name."""

    def decode(self, encoding: str = "utf-8", errors: str = "strict") -> str:
        return str(self)


class MemoryInfo(NamedTuple):
    free: int
    total: int


class Device:
    def __init__(self, number: int) -> None:
        self.id = number
        self.uuid = f"GPU-00000000-0000-0000-0000-{number:012}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and other.id == self.id

    def __hash__(self) -> int:
        return self.id

    @property
    def name(self) -> Name:
        return Name(session.runtime.device.name)

    @property
    def compute_capability(self) -> tuple[int, int]:
        return session.runtime.device.compute_capability

    @property
    def supports_float16(self) -> bool:
        return self.compute_capability >= (5, 3)

    def __getattr__(self, name: str) -> Any:
        if name == "COMPUTE_CAPABILITY":
            return self.compute_capability
        if not name.isupper():
            raise AttributeError(f"'Device' object has no attribute {name!r}")
        if (value := attribute(session.runtime.device, name)) is None:
            raise lacking(f"the device attribute {name}", AttributeError)
        return value

    def __repr__(self) -> str:
        return f"<CUDA device {self.id} '{self.name}'>"

    def get_primary_context(self) -> "Context":
        return _context_of(self.id)

    def reset(self) -> None:
        _context_of(self.id).reset()


class Deallocations:
    """The frees that Numba has put off."""

    def __len__(self) -> int:
        return session.unpaid_frees

    def clear(self) -> None:
        pointers.pay_for_frees()


class Context:
    deallocations = Deallocations()

    def __init__(self, device: Device) -> None:
        self.device = device

    @property
    def memory_manager(self) -> "Context":
        return self

    def __repr__(self) -> str:
        return f"<CUDA context of device {self.device.id}>"

    def __getattr__(self, name: str) -> Any:
        raise lacking(f"the context's {name}", AttributeError)

    @host_call
    def get_memory_info(self) -> MemoryInfo:
        with on_gpu(self.device.id), session.driver_call("cuMemGetInfo"):
            return MemoryInfo(session.runtime.heap.free_bytes, session.runtime.device.memory.size)

    @host_call
    def memalloc(self, bytesize: int) -> pointers.MemoryPointer:
        return pointers.allocate(bytesize)

    def synchronize(self) -> None:
        with on_gpu(self.device.id):
            synchronize()

    def can_access_peer(self, peer_device: int) -> bool:
        return ordinal(peer_device) != self.device.id

    def enable_peer_access(self, peer_context: "Context", flags: int = 0) -> None:
        session.runtime.gpus[self.device.id].peers.add(peer_context.device.id)

    @host_call
    def reset(self) -> None:
        """Frees all device memory. Pinned and managed arrays stay readable, where Numba's would crash Python."""
        runtime = session.runtime
        with on_gpu(self.device.id), session.driver_call("cuDevicePrimaryCtxReset"):
            runtime.synchronize()
            for allocation in runtime.memory.allocations():
                if allocation.kind == "device" and allocation.gpu == self.device.id:
                    runtime.heap.release(allocation)
            session.unpaid_frees = 0


@cache
def _context_of(gpu: int) -> Context:
    return Context(Device(gpu))


@contextmanager
def on_gpu(gpu: int) -> Iterator[None]:
    host = session.runtime.host
    before = host.gpu
    host.choose_gpu(gpu)
    try:
        yield
    finally:
        host.choose_gpu(before)


@host_call
def current_context(devnum: int | None = None) -> Context:
    if devnum is not None:
        session.runtime.host.choose_gpu(ordinal(devnum))
    session.need_context()
    return _context_of(session.runtime.host.gpu)


get_context = current_context


def ordinal(index: int) -> int:
    if not -(count := session.runtime.settings.gpus) <= int(index) < count:
        message = f"There is no GPU {index}: this run has {counted(count, 'GPU')}."
        advice = "They are numbered from 0. Ask for more with --gpus N."
        raise explained(IndexError("list index out of range"), Kind.UNSUPPORTED, message, advice)
    return int(index) % count


def require_context(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    @wraps(function)
    def call(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        current_context()
        return function(*args, **kwargs)

    return call


def select_device(device_id: int) -> Device:
    return current_context(device_id).device


def get_current_device() -> Device:
    return current_context().device


@host_call
def synchronize() -> None:
    with session.driver_call("cuCtxSynchronize"):
        session.runtime.synchronize()


@host_call
def close() -> None:
    if session.runtime.host.has_context:
        current_context().reset()
        session.runtime.host.contexts.discard(session.runtime.host.gpu)


@contextmanager
def defer_cleanup() -> Iterator[None]:
    session.frees_are_deferred += 1
    try:
        yield
    finally:
        session.frees_are_deferred -= 1


@host_call
def profile_start() -> None:
    session.need_context()
    session.runtime.set_profiling(True)


@host_call
def profile_stop() -> None:
    session.need_context()
    session.runtime.set_profiling(False)


@contextmanager
def profiling() -> Iterator[None]:
    profile_start()
    try:
        yield
    finally:
        profile_stop()
