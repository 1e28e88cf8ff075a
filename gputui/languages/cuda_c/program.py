"""Builds a CUDA C program and runs it, as on a machine with a GPU. It takes over the process that calls it."""

import atexit
import os
import stat
import sys
import threading
import time

from gputui.files.source import Source
from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api import crashes, dispatch
from gputui.languages.cuda_c.host_api.requests import Exited
from gputui.languages.cuda_c.host_api.session import Session
from gputui.languages.cuda_c.shim.native import BadPointer, CrashKind, Native
from gputui.languages.cuda_c.toolchain import build
from gputui.problem import Problem, Refusal
from gputui.runtime.runtime import Runtime
from gputui.status import CLOSED_PIPE, FAILED, INTERRUPTED

STACK_BYTES = 255 << 20
"""Textbook programs keep large arrays in `main`. Windows allows a Python thread no more."""
FLUSH_SECONDS = 0.2

_final_status: list[int] = []


def warm_up() -> None:
    """Does the slow part of starting, which needs no program."""
    dispatch.bind_all()
    atexit.register(_leave)  # Registered before the worker's own handler, so it runs after it.


def run_program(source: Source, arguments: list[str], runtime: Runtime) -> int:
    """Returns the exit status. `source` need not be what its file holds."""
    runtime.listener.building(True)
    built = build(source.path, source.text, runtime.settings, runtime.report, runtime.listener.progress)
    runtime.listener.building(False)
    session = Session(runtime, Native(built.library), built)
    if not session.native.units.main:
        raise Refusal(Problem(Kind.NO_MAIN, "The program has no main function.", "Add one that launches a kernel."))
    _final_status.append(INTERRUPTED)
    try:
        _final_status.append(_run(session, [source.path, *arguments]))
    except Exception:
        _final_status.append(FAILED)
        raise
    finally:
        _flush_soon(session.native)
    return _final_status[-1]


def _start(session: Session, server: dispatch.Server, argv: list[str]) -> None:
    runtime, native = session.runtime, session.native
    host_time = native.bridge.host
    runtime.clock.follow(lambda: host_time.wall, lambda: host_time.cpu)
    runtime.serve_compiled_code(native.print, native.executing, native.move_rows)
    if runtime.checker:
        native.catch_faults(runtime.checker.handle_page_fault)
    usual = threading.stack_size(STACK_BYTES)
    threading.Thread(target=native.run, args=(argv, server.ask), daemon=True).start()
    threading.stack_size(usual)
    if os.environ.get("PYTHONUNBUFFERED") and sys.stdin and stat.S_ISFIFO(os.fstat(sys.stdin.fileno()).st_mode):
        threading.Thread(target=_keep_flushing, args=(native,), daemon=True).start()


def _keep_flushing(native: Native) -> None:
    """C shows a prompt before it reads from a terminal, but not before it reads from the workbench's pipe."""
    while True:
        time.sleep(FLUSH_SECONDS)
        native.flush()


def _run(session: Session, argv: list[str]) -> int:
    runtime, native, server = session.runtime, session.native, dispatch.Server(session)
    _start(session, server, argv)
    try:
        server.serve()
    except Exited as exited:
        runtime.end("cudaDeviceSynchronize()")
        if not exited.status:  # A program that gives up need not tidy up.
            session.report_leaks(session.context.owned.values())
        return exited.status
    except BadPointer as bad:
        native.flush()
        status, problem = crashes.explain(CrashKind.BAD_ADDRESS, bad.address, runtime.host.place, runtime)
    else:
        crash = native.bridge.crash
        if crash.kind == CrashKind.CLOSED_PIPE:
            return CLOSED_PIPE
        place = native.units.innermost(crash.frames)
        if crash.kind == CrashKind.STACK_OVERFLOW:  # On Windows the thread had no room to note its callers.
            _flush_soon(native)
            place = place or native.executing()
        status, problem = crashes.explain(CrashKind(crash.kind), crash.address, place, runtime)
    runtime.report(problem)
    return status


def _flush_soon(native: Native) -> None:
    """A thread that was stopped inside `printf` holds the stream's lock for ever."""
    flusher = threading.Thread(target=native.flush, daemon=True)
    flusher.start()
    flusher.join(FLUSH_SECONDS)


def _leave() -> None:
    """The program's threads may still be running, and Python must not be dismantled under them."""
    if _final_status:
        os._exit(_final_status[-1])
