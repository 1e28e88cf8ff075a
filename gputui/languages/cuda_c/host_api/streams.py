"""Streams and events."""

from ctypes import c_float, c_int, c_uint, c_uint64

from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api.binding import Address, Out, api
from gputui.languages.cuda_c.host_api.errors import INVALID_VALUE, NotReady, failure
from gputui.languages.cuda_c.host_api.session import BAD_HANDLE, Session
from gputui.problem import Problem
from gputui.runtime.timeline import Event, Stream
from gputui.runtime.work import HostCall, Record, Wait

NON_BLOCKING = 1
BLOCKING_SYNC, DISABLE_TIMING, EVENT_FLAGS = 1, 2, 7
LEAST_PRIORITY, GREATEST_PRIORITY = 0, -5


@api
def cudaStreamCreate(session: Session, handle: Out[c_uint64]) -> None:
    cudaStreamCreateWithPriority(session, handle, 0, LEAST_PRIORITY)


@api
def cudaStreamCreateWithFlags(session: Session, handle: Out[c_uint64], flags: int) -> None:
    cudaStreamCreateWithPriority(session, handle, flags, LEAST_PRIORITY)


@api
def cudaStreamCreateWithPriority(session: Session, handle: Out[c_uint64], flags: int, priority: int) -> None:
    if flags & ~NON_BLOCKING:
        raise failure(INVALID_VALUE, f"{flags} is not a stream's flag")
    number = session.new_handle()
    stream = session.context.streams[number] = session.runtime.create_stream(blocking=not flags)
    session.context.priorities[stream] = min(max(priority, GREATEST_PRIORITY), LEAST_PRIORITY)
    handle.set(number)


@api
def cudaStreamDestroy(session: Session, handle: Address) -> None:
    stream = session.stream(handle)
    if not session.context.streams.pop(handle, None):
        raise failure(BAD_HANDLE, "a default stream cannot be destroyed", kind=Kind.BAD_HANDLE)
    del session.context.priorities[stream]


@api
def cudaStreamGetFlags(session: Session, stream: Stream, flags: Out[c_uint]) -> None:
    flags.set(0 if stream.blocking else NON_BLOCKING)


@api
def cudaStreamGetPriority(session: Session, stream: Stream, priority: Out[c_int]) -> None:
    priority.set(session.context.priorities.get(stream, LEAST_PRIORITY))


@api
def cudaDeviceGetStreamPriorityRange(session: Session, least: Address, greatest: Address) -> None:
    for address, priority in ((least, LEAST_PRIORITY), (greatest, GREATEST_PRIORITY)):
        if address:
            session.store(address, c_int(priority))


@api
def cudaStreamSynchronize(session: Session, stream: Stream) -> None:
    session.runtime.synchronize(stream)
    session.raise_any_fault()


@api
def cudaStreamQuery(session: Session, stream: Stream) -> None:
    _query(session, stream)


@api
def cudaStreamWaitEvent(session: Session, stream: Stream, event: Event) -> None:
    session.runtime.submit(stream, Wait(event))


@api
def cudaLaunchHostFunc(session: Session, stream: Stream, function: Address, data: Address, is_due: Out[c_int]) -> None:
    """The header calls the function once this has returned."""
    session.runtime.submit(stream, host_call(function, data))
    is_due.set(stream not in session.runtime.captures.by_stream)


@api
def cudaStreamAddCallback(session: Session, stream: Stream, function: Address) -> None:
    session.runtime.captures.refuse_wait(stream)
    session.runtime.submit(stream, host_call(function, 0))


def host_call(function: int, data: int) -> HostCall:
    if not function:
        raise failure(INVALID_VALUE, "the function is a null pointer", kind=Kind.NULL_ARGUMENT)
    return HostCall(function, data)


@api
def cudaEventCreate(session: Session, handle: Out[c_uint64]) -> None:
    cudaEventCreateWithFlags(session, handle, 0)


@api
def cudaEventCreateWithFlags(session: Session, handle: Out[c_uint64], flags: int) -> None:
    if flags & ~EVENT_FLAGS:
        raise failure(INVALID_VALUE, f"{flags} is not an event's flag")
    number = session.new_handle()
    event = session.context.events[number] = Event(blocking_sync=bool(flags & BLOCKING_SYNC))
    if flags & DISABLE_TIMING:
        session.context.untimed_events.add(event)
    handle.set(number)


@api
def cudaEventDestroy(session: Session, handle: Address) -> None:
    session.context.untimed_events.discard(session.event(handle))
    del session.context.events[handle]


@api
def cudaEventRecord(session: Session, event: Event, stream: Stream) -> None:
    session.runtime.submit(stream, Record(event))


@api
def cudaEventSynchronize(session: Session, event: Event) -> None:
    session.runtime.synchronize(event)
    session.raise_any_fault()


@api
def cudaEventQuery(session: Session, event: Event) -> None:
    _query(session, event)


@api
def cudaEventElapsedTime(session: Session, ms: Out[c_float], start: Event, end: Event) -> None:
    if start.time is None or end.time is None:
        advice = "Call cudaEventRecord for both events first."
        raise failure(BAD_HANDLE, "an event was never recorded", advice, Kind.BAD_HANDLE)
    if not session.context.untimed_events.isdisjoint((start, end)):
        raise failure(BAD_HANDLE, "an event was created with cudaEventDisableTiming", kind=Kind.BAD_HANDLE)
    if not (session.runtime.is_done(start) and session.runtime.is_done(end)):
        message = "cudaEventElapsedTime returned cudaErrorNotReady and no time: the GPU has not reached the event yet."
        advice = "Call cudaEventSynchronize on the second event first."
        session.report(Problem(Kind.EVENT_NOT_READY, message, advice, session.here, "warning"))
        raise NotReady
    session.raise_any_fault()
    session.native.flush()
    session.runtime.note_clock_read()
    ms.set((end.time - start.time) / 1e6)


def _query(session: Session, what: Stream | Event) -> None:
    if not session.runtime.is_done(what):
        raise NotReady
    session.raise_any_fault()
