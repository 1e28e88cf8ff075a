"""CuPy's streams and events. Unlike Numba, it has a current stream, which every operation goes to."""

import threading
from collections.abc import Callable
from typing import Any, ClassVar, Self

from gputui.languages.python.cupy.calls import api, cupy_call, invalid_call, lacking
from gputui.languages.python.host_api import streams as numba_streams
from gputui.languages.python.host_api.session import session
from gputui.runtime import timeline
from gputui.runtime.work import HostCall, Record, Wait, Work


class _Current(threading.local):
    def __init__(self) -> None:
        self.entered: list[Stream] = [Stream.null]


class Stream:
    null: ClassVar["Stream"]
    ptds: ClassVar["Stream"]

    def __init__(self, null: bool = False, non_blocking: bool = False, ptds: bool = False, priority: int = 0) -> None:
        self.is_non_blocking, self.priority = non_blocking, priority
        self._shared = None if null or ptds else _create(non_blocking)
        """Numba's stream for the same queue, which an array's interface leads it to."""
        self.ptr = int(self._shared) if self._shared else numba_streams.PER_THREAD * ptds
        self.device_id = self._shared.queue.gpu if self._shared else -1

    def __repr__(self) -> str:
        return f"<Stream {self.ptr} (device {self.device_id})>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Stream) and other.ptr == self.ptr

    def __hash__(self) -> int:
        return self.ptr

    def __enter__(self) -> Self:
        _current.entered.append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        _current.entered.pop()

    @property
    def queue(self) -> timeline.Stream:
        return numba_streams.queue_of(self._shared or (numba_streams.per_thread_default_stream() if self.ptr else 0))

    @property
    @cupy_call
    def done(self) -> bool:
        with api("cudaStreamQuery"):
            return session.runtime.is_done(self.queue)

    def use(self) -> Self:
        _current.entered[-1] = self
        return self

    @cupy_call
    def synchronize(self) -> None:
        with api("cudaStreamSynchronize"):
            session.runtime.synchronize(self.queue)

    def record(self, event: "Event | None" = None) -> "Event":
        event = event or Event(disable_timing=True)
        event.record(self)
        return event

    def wait_event(self, event: "Event") -> None:
        _submit("cudaStreamWaitEvent", Wait(event.mark), self)

    def launch_host_func(self, callback: Callable[[Any], object], arg: Any) -> None:
        """Calls it at once: the stream's work has been executed, and only its time is still to pass."""
        _submit("cudaLaunchHostFunc", HostCall(), self)
        callback(arg)

    def add_callback(self, callback: Callable[["Stream", int, Any], object], arg: Any) -> None:
        self.launch_host_func(lambda arg: callback(self, 0, arg), arg)

    def begin_capture(self, mode: int | None = None) -> None:
        raise lacking("the capture of graphs")


class ExternalStream(Stream):
    def __init__(self, ptr: int, device_id: int = -1) -> None:
        super().__init__(null=True)
        self._shared, self.ptr, self.device_id = numba_streams.external_stream(int(ptr)), int(ptr), device_id


class Event:
    @cupy_call
    def __init__(self, block: bool = False, disable_timing: bool = False, interprocess: bool = False) -> None:
        with api("cudaEventCreateWithFlags"):
            self.mark, self.is_timed = timeline.Event(blocking_sync=block), not disable_timing

    @property
    @cupy_call
    def done(self) -> bool:
        with api("cudaEventQuery"):
            return session.runtime.is_done(self.mark)

    def record(self, stream: Stream | None = None) -> None:
        _submit("cudaEventRecord", Record(self.mark), stream or get_current_stream())

    @cupy_call
    def synchronize(self) -> None:
        with api("cudaEventSynchronize"):
            session.runtime.synchronize(self.mark)


Stream.null, Stream.ptds = Stream(null=True), Stream(ptds=True)
_current = _Current()


def get_current_stream(device_id: int = -1) -> Stream:
    return _current.entered[-1]


@cupy_call
def get_elapsed_time(start_event: Event, end_event: Event) -> float:
    """Milliseconds."""
    runtime, start, end = session.runtime, start_event.mark, end_event.mark
    with api("cudaEventElapsedTime"):
        if start.time is None or end.time is None or not (start_event.is_timed and end_event.is_timed):
            message = "One of these events holds no time: it was never recorded, or its timing is disabled."
            raise invalid_call("cudaErrorInvalidResourceHandle", message, "Make both with Event(), and record them.")
        if not (runtime.is_done(start) and runtime.is_done(end)):
            message = "The GPU has not reached this event yet, so its time is not known."
            raise invalid_call("cudaErrorNotReady", message, "Call synchronize() on the later event first.")
        runtime.note_clock_read()
        return (end.time - start.time) / 1e6


@cupy_call
def _create(non_blocking: bool) -> numba_streams.Stream:
    with api("cudaStreamCreate"):
        return numba_streams.registered(session.runtime.create_stream(blocking=not non_blocking))


@cupy_call
def _submit(call: str, work: Work, stream: Stream) -> None:
    with api(call):
        session.runtime.submit(stream.queue, work)
