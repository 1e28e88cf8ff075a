"""What the runtime API remembers between calls."""

import ctypes
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeVar

from msgspec.structs import replace

from gputui.executor.memory import Allocation
from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api.declarations import ERROR_CODES, c_type
from gputui.languages.cuda_c.host_api.errors import INVALID_VALUE, LibraryError, failure
from gputui.languages.cuda_c.host_api.symbols import Symbols
from gputui.languages.cuda_c.shim.native import Native
from gputui.languages.cuda_c.toolchain import Build
from gputui.problem import Place, Problem, Severity
from gputui.runtime.errors import CudaError, KernelFault
from gputui.runtime.pools import Pool
from gputui.runtime.runtime import Runtime
from gputui.runtime.timeline import Event, Stream
from gputui.runtime.work import HostCall, Work

LEGACY_STREAM, PER_THREAD_STREAM = 1, 2
FIRST_HANDLE = 0x0D00_0000_0000
BAD_HANDLE = "cudaErrorInvalidResourceHandle"
Made = TypeVar("Made")
FREED_BY = {"device": "cudaFree", "managed": "cudaFree", "pinned": "cudaFreeHost"}


@dataclass
class Context:
    """All that `cudaDeviceReset` forgets."""

    streams: dict[int, Stream] = field(default_factory=dict)
    priorities: dict[Stream, int] = field(default_factory=dict)
    events: dict[int, Event] = field(default_factory=dict)
    untimed_events: set[Event] = field(default_factory=set)
    owned: dict[int, Allocation] = field(default_factory=dict)
    """What the program allocated, by address."""
    registered: dict[int, Allocation] = field(default_factory=dict)
    arrays: dict[int, Any] = field(default_factory=dict)
    """The `Image` of each CUDA array, by handle."""
    flags: int = 0
    cache_preference: int = 0

    def without(self, gpu: int) -> "Context":
        """What is left for the other GPUs."""
        self.streams = {handle: each for handle, each in self.streams.items() if each.gpu != gpu}
        self.owned = {address: each for address, each in self.owned.items() if each.gpu != gpu}
        self.registered = {address: each for address, each in self.registered.items() if each.gpu != gpu}
        self.arrays = {address: each for address, each in self.arrays.items() if address in self.owned}
        return self


class Session:
    def __init__(self, runtime: Runtime, native: Native, build: Build) -> None:
        self.runtime = runtime
        self.native = native
        self.symbols = Symbols(runtime, build)
        self.context = Context()
        self.new_handle: Callable[[], int] = count(FIRST_HANDLE, 16).__next__
        self.thread = 0
        """The program's thread that made the current call."""
        self.last_errors: dict[int, int] = {}
        self.fault: CudaError | None = None
        self.fault_is_known = False
        """The host learns of a kernel's fault when it next waits for the device."""
        self._per_thread_stream = build.per_thread_stream
        self._thread_streams: dict[tuple[int, int], Stream] = {}
        self.made: dict[int, Any] = {}
        """Graphs, pools, and the libraries' handles and plans."""
        self.pools = [Pool() for _ in runtime.gpus]
        self.default_pools = list(self.pools)
        self.running_graphs: dict[int, Iterator[HostCall]] = {}
        """By thread: those that are in a host function."""
        self._handles: dict[int, int] = {}
        runtime.host.thread = lambda: self.thread
        native.bridge.notes_callers = any(each.library for module in build.modules for each in module.kernels.values())

    @property
    def here(self) -> tuple[Place, ...]:
        """The line of the current call, as a problem's places."""
        return self.runtime.host.here

    def report(self, problem: Problem) -> None:
        self.native.flush()
        self.runtime.report(problem)

    def fail(self, function: str, error: CudaError) -> int:
        """Every failed call comes here. The program may be handling it, so only a sure mistake is shown."""
        problem = error.problem
        if problem.kind == Kind.INVALID_LAUNCH:
            self.report(problem)
        elif error is not self.fault and problem.kind != Kind.API_ERROR:
            cause = problem.message if problem.message.endswith(".") else f"{problem.message}."
            places = tuple(dict.fromkeys(self.here + problem.places))
            message = f"{function} returned {error.name}: {cause[0].lower()}{cause[1:]}"
            is_error = self.runtime.settings.check and problem.kind not in (Kind.OUT_OF_MEMORY, Kind.WRONG_GPU)
            severity: Severity = "error" if is_error else "warning"
            self.report(replace(problem, message=message, places=places, severity=severity))
        code = self.last_errors[self.thread] = ERROR_CODES[error.name]
        return code

    def fail_in_library(self, function: str, error: LibraryError) -> int:
        severity: Severity = "error" if self.runtime.settings.check else "warning"
        message = f"{function} returned {error.status.name}: {error.cause}."
        self.report(Problem(Kind.LIBRARY_ERROR, message, error.advice, self.here, severity))
        return error.status

    def report_leaks(self, allocations: Iterable[Allocation]) -> None:
        """For the end of the program, or of its context. After a fault, every free fails."""
        for each in allocations if self.runtime.settings.check and not self.fault else ():
            free = "cudaFreeArray" if each.address in self.context.arrays else FREED_BY[each.kind]
            message = f"The {each.size:,} bytes of {each.kind} memory allocated here are never freed."
            places = (each.place,) if each.place else ()
            self.report(Problem(Kind.LEAK, message, f"Call {free} after their last use.", places, "warning"))

    def raise_any_fault(self) -> None:
        """For the calls that wait for the device."""
        if self.fault:
            self.fault_is_known = True
            raise self.fault

    def stream(self, handle: int) -> Stream:
        if handle == 0 and self._per_thread_stream:
            handle = PER_THREAD_STREAM
        if handle <= LEGACY_STREAM:
            return self.runtime.default_stream
        if handle == PER_THREAD_STREAM:
            if (key := (self.thread, self.runtime.host.gpu)) not in self._thread_streams:
                self._thread_streams[key] = self.runtime.create_stream()
            return self._thread_streams[key]
        if handle not in self.context.streams:
            advice = "Create it with cudaStreamCreate, and destroy it after its last use."
            raise failure(BAD_HANDLE, "the stream was never created, or was destroyed", advice, Kind.BAD_HANDLE)
        return self.context.streams[handle]

    def event(self, handle: int) -> Event:
        if handle not in self.context.events:
            advice = "Create it with cudaEventCreate, and destroy it after its last use."
            raise failure(BAD_HANDLE, "the event was never created, or was destroyed", advice, Kind.BAD_HANDLE)
        return self.context.events[handle]

    def handle_of(self, made: object) -> int:
        if self.made.get(self._handles.get(id(made), 0)) is not made:
            self.made[self._handles.setdefault(id(made), self.new_handle())] = made
        return self._handles[id(made)]

    def find(self, handle: int, kind: type[Made]) -> Made:
        if not isinstance(made := self.made.get(handle), kind):
            cause = f"the {kind.__name__.lower()} was never created, or was destroyed"
            raise failure(INVALID_VALUE, cause, "Destroy it after its last use.", Kind.BAD_HANDLE)
        return made

    def destroy(self, made: object) -> None:
        self.made.pop(self._handles.pop(id(made), 0), None)

    def submit(self, stream: Stream, work: Work) -> None:
        """For kernels. The host learns of a fault later, and until then its launches do nothing."""
        with self.faults_deferred():
            if not self.fault:
                self.runtime.submit(stream, work)

    @contextmanager
    def faults_deferred(self) -> Iterator[None]:
        try:
            yield
        except KernelFault as fault:
            self.fault = fault
            self.report(fault.problem)
            if self.runtime.launches_block:
                self.raise_any_fault()

    # The program's memory. A wild pointer raises `BadPointer`, as the real runtime would crash.

    def read(self, address: int, size: int) -> bytes:
        return bytes(self.load(address, ctypes.c_char * size))

    def load(self, address: int, kind: Any) -> Any:
        """`kind` is a ctypes type, or the name of a struct in the headers."""
        value = (c_type(kind) if isinstance(kind, str) else kind)()
        self.native.move(ctypes.addressof(value), _not_null(address), ctypes.sizeof(value))
        return value

    def store(self, address: int, value: Any) -> None:
        self.native.move(_not_null(address), ctypes.addressof(value), ctypes.sizeof(value))


def _not_null(address: int) -> int:
    if not address:
        raise failure(INVALID_VALUE, "it was given a null pointer", kind=Kind.NULL_ARGUMENT)
    return address
