"""Streams and events."""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import c_void_p
from typing import Any, Literal
from weakref import WeakValueDictionary

from gputui.languages.python.host_api import costs
from gputui.languages.python.host_api.errors import invalid_call
from gputui.languages.python.host_api.session import host_call, session
from gputui.runtime import timeline
from gputui.runtime.work import HostCall, Record, Wait

DEFAULT, LEGACY, PER_THREAD = 0, 1, 2
"""The driver's handles for the streams that always exist."""

_by_handle: "WeakValueDictionary[int, Stream]" = WeakValueDictionary()
_this_thread = threading.local()


class Handle(c_void_p):
    """Numba's handles have been both ctypes pointers and integers."""

    def __int__(self) -> int:
        return self.value or 0


class Stream:
    def __init__(self, handle: int, queue: timeline.Stream, external: bool = False) -> None:
        self.handle = Handle(handle)
        self.queue = queue
        self.external = external

    def __int__(self) -> int:
        return int(self.handle)

    def __repr__(self) -> str:
        names = {DEFAULT: "Default", LEGACY: "Legacy default", PER_THREAD: "Per-thread default"}
        if int(self) in names:
            return f"<{names[int(self)]} CUDA stream>"
        return f"<{'External ' if self.external else ''}CUDA stream {int(self)}>"

    @host_call
    def synchronize(self) -> None:
        with session.driver_call("cuStreamSynchronize"):
            session.runtime.synchronize(self.queue)

    @contextmanager
    def auto_synchronize(self) -> Iterator["Stream"]:
        yield self
        self.synchronize()

    def add_callback(self, callback: Callable[["Stream", int, Any], object], arg: Any = None) -> None:
        """Calls it at once: the stream's work has been executed, and only its time is still to pass."""
        self._announce_callback()
        try:
            callback(self, 0, arg)
        except Exception as error:
            warnings.warn(f"Exception in stream callback: {error}", stacklevel=2)

    @host_call
    def async_done(self) -> Any:
        import asyncio

        loop = asyncio.get_running_loop()
        future = loop.create_future()
        loop.call_later(self._announce_callback() / 1e9, lambda: None if future.done() else future.set_result(self))
        return future

    @host_call
    def _announce_callback(self) -> float:
        """Returns the time until the stream is idle."""
        runtime = session.runtime
        with session.driver_call("cuStreamAddCallback"):
            done = runtime.submit(self.queue, HostCall())
            return max(0.0, done.start - runtime.clock.wall()) if done else 0


AnyStream = Stream | Literal[0]


def queue_of(stream: AnyStream) -> timeline.Stream:
    if isinstance(stream, Stream):
        return stream.queue
    if stream:
        raise TypeError(f"Expected a Stream object or 0, got {type(stream).__name__}")
    return session.runtime.default_stream


@host_call
def stream() -> Stream:
    with session.driver_call("cuStreamCreate"):
        return registered(session.runtime.create_stream())


def registered(queue: timeline.Stream) -> Stream:
    """Its handle leads back to it for as long as it lives."""
    created = _by_handle[queue.id] = Stream(queue.id, queue)
    return created


@host_call
def default_stream() -> Stream:
    session.need_context()
    return Stream(DEFAULT, session.runtime.default_stream)


@host_call
def legacy_default_stream() -> Stream:
    return Stream(LEGACY, default_stream().queue)


@host_call
def per_thread_default_stream() -> Stream:
    session.need_context()
    if not hasattr(_this_thread, "queue"):
        _this_thread.queue = session.runtime.create_stream()
    return Stream(PER_THREAD, _this_thread.queue)


@host_call
def external_stream(ptr: int) -> Stream:
    if not isinstance(ptr, int):
        raise TypeError("ptr for external stream must be an int")
    known = per_thread_default_stream() if ptr == PER_THREAD else _by_handle.get(ptr) or default_stream()
    return Stream(ptr, known.queue, external=True)


class Event:
    def __init__(self, timing: bool) -> None:
        self._mark = timeline.Event()
        self._timing = timing

    @host_call
    def record(self, stream: AnyStream = 0) -> None:
        with session.driver_call("cuEventRecord", costs.EVENT_RECORD):
            session.runtime.submit(queue_of(stream), Record(self._mark))

    @host_call
    def query(self) -> bool:
        with session.driver_call("cuEventQuery"):
            return session.runtime.is_done(self._mark)

    @host_call
    def synchronize(self) -> None:
        with session.driver_call("cuEventSynchronize"):
            session.runtime.synchronize(self._mark)

    @host_call
    def wait(self, stream: AnyStream = 0) -> None:
        with session.driver_call("cuStreamWaitEvent"):
            session.runtime.submit(queue_of(stream), Wait(self._mark))

    @host_call
    def elapsed_time(self, evtend: "Event") -> float:
        """Milliseconds."""
        runtime, start, end = session.runtime, self._mark, evtend._mark
        with session.driver_call("cuEventElapsedTime"):
            if not (self._timing and evtend._timing):
                message = "An event made with timing=False holds no time."
                raise invalid_call("CUDA_ERROR_INVALID_HANDLE", message, "Make both events with cuda.event().")
            if start.time is None or end.time is None:
                message = "One of these events was never recorded."
                raise invalid_call("CUDA_ERROR_INVALID_HANDLE", message, "Call record() on both events first.")
            if not (runtime.is_done(start) and runtime.is_done(end)):
                message = "The GPU has not reached this event yet, so its time is not known."
                raise invalid_call("CUDA_ERROR_NOT_READY", message, "Call synchronize() on the later event first.")
            runtime.note_clock_read()
            return (end.time - start.time) / 1e6


@host_call
def event(timing: bool = True) -> Event:
    with session.driver_call("cuEventCreate"):
        return Event(timing)


def event_elapsed_time(evtstart: Event, evtend: Event) -> float:
    return evtstart.elapsed_time(evtend)
