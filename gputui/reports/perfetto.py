"""A profile in the Trace Event format, which Perfetto and chrome://tracing open."""

from collections.abc import Iterator
from typing import Any

from msgspec.json import encode

from gputui.problem import Place
from gputui.profile.profile import Call, Copy, Launch, Profile, Setup
from gputui.reports.labels import copy_name, origin

Event = dict[str, Any]
HOST, GPU = 1, 2
CALLS, SETUPS = 1, 2


def encode_trace(profile: Profile) -> Iterator[bytes]:
    yield b'{"displayTimeUnit":"ns","traceEvents":['
    for index, event in enumerate(_events(profile)):
        yield (b",\n" if index else b"\n") + encode(event)
    yield b"]}\n"


def _events(profile: Profile) -> Iterator[Event]:
    works: list[Launch | Copy] = [*profile.launches, *profile.copies, *profile.device_launches]
    yield _title("process", HOST, 0, f"Host ({profile.source}): {' '.join(profile.command)}")
    for gpu in sorted({0, *(work.gpu for work in works)}):
        yield _title("process", GPU + gpu, 0, origin(profile) + f", GPU {gpu}" * bool(gpu))
    yield _title("thread", HOST, CALLS, "API calls")
    yield _title("thread", HOST, SETUPS, "One-time costs")
    for gpu, stream in sorted({(work.gpu, work.stream) for work in works}):
        yield _title("thread", GPU + gpu, stream, f"Stream {stream}")
    for setup in profile.setups:
        yield _span(setup, setup.what, HOST, SETUPS)
    for call in profile.calls:
        yield _span(call, call.name, HOST, CALLS)
    calls = {call.correlation: call for call in profile.calls}
    for number, work in enumerate(works):
        if isinstance(work, Launch):
            yield _span(work, work.signature, GPU + work.gpu, work.stream, grid=work.grid, block=work.block)
        else:
            yield _span(work, copy_name(work), GPU + work.gpu, work.stream, bytes=work.bytes, pinned=work.pinned)
        if cause := calls.get(work.correlation):
            arrow = {"name": "enqueues", "cat": "cuda", "id": number}
            yield arrow | {"ph": "s", "pid": HOST, "tid": CALLS, "ts": cause.start / 1000}
            yield arrow | {"ph": "f", "bp": "e", "pid": GPU + work.gpu, "tid": work.stream, "ts": work.start / 1000}


def _title(of: str, process: int, thread: int, name: str) -> Event:
    return {"ph": "M", "name": f"{of}_name", "pid": process, "tid": thread, "args": {"name": name}}


def _span(what: Launch | Copy | Call | Setup, name: str, process: int, thread: int, **details: object) -> Event:
    when = {"ts": what.start / 1000, "dur": what.ns / 1000}
    return {"ph": "X", "name": name, "pid": process, "tid": thread, **when, "args": details | _source(what.place)}


def _source(place: Place | None) -> dict[str, object]:
    return {"source": f"{place.file}:{place.line}"} if place else {}
