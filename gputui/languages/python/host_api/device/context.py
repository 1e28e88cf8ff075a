"""The device and its one context, each of which leads to the other."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, NamedTuple

from gputui.kinds import Kind
from gputui.languages.python.host_api.device.attributes import attribute
from gputui.languages.python.host_api.errors import explained, lacking
from gputui.languages.python.host_api.memory import pointers
from gputui.languages.python.host_api.session import Parameters, Result, host_call, session


class Name(str):
    """Older releases of Numba gave bytes, so many tutorials decode the name."""

    def decode(self, encoding: str = "utf-8", errors: str = "strict") -> str:
        return str(self)


class MemoryInfo(NamedTuple):
    free: int
    total: int


class Device:
    id = 0
    uuid = "GPU-00000000-0000-0000-0000-000000000000"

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
        return current_context()

    def reset(self) -> None:
        _context.reset()


class Deallocations:
    """The frees that Numba has put off."""

    def __len__(self) -> int:
        return session.unpaid_frees

    def clear(self) -> None:
        pointers.pay_for_frees()


class Context:
    device = Device()
    deallocations = Deallocations()

    @property
    def memory_manager(self) -> "Context":
        return self

    def __repr__(self) -> str:
        return f"<CUDA context of device {self.device.id}>"

    def __getattr__(self, name: str) -> Any:
        raise lacking(f"the context's {name}", AttributeError)

    @host_call
    def get_memory_info(self) -> MemoryInfo:
        with session.driver_call("cuMemGetInfo"):
            return MemoryInfo(session.runtime.heap.free_bytes, session.runtime.device.memory.size)

    @host_call
    def memalloc(self, bytesize: int) -> pointers.MemoryPointer:
        return pointers.allocate(bytesize)

    def synchronize(self) -> None:
        synchronize()

    @host_call
    def reset(self) -> None:
        """Frees all device memory. Pinned and managed arrays stay readable, where Numba's would crash Python."""
        runtime = session.runtime
        with session.driver_call("cuDevicePrimaryCtxReset"):
            runtime.synchronize()
            for allocation in runtime.memory.allocations():
                if allocation.kind == "device":
                    runtime.heap.release(allocation)
            session.unpaid_frees = 0


_context = Context()


@host_call
def current_context(devnum: int | None = None) -> Context:
    check_ordinal(devnum or 0)
    session.need_context()
    return _context


get_context = current_context


def check_ordinal(index: int) -> None:
    if int(index) not in (0, -1):
        message = f"There is no GPU {index}: gputui models one."
        raise explained(IndexError("list index out of range"), Kind.UNSUPPORTED, message, "Use GPU 0.")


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
        _context.reset()
        session.runtime.host.has_context = False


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
